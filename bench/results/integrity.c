#include "bench/results/integrity.h"

#include "bench/results/columns.h"
#include "bench/results/layout.h"
#include "bench/results/row_index.h"
#include "bench/results/run.h"
#include "scenes/base/failure.h"

#include <string.h>

#define ROWS_KEY "rows"

bool integrity_record(results *run) {
    json_t *counts = json_object();
    bool failed = false;
    for (result_table table = 0; table < TABLE_COUNT; table++)
        failed |= json_object_set_new(counts, table_layouts[table].file,
                                      json_integer((json_int_t)results_count(run, table))) != 0;
    return json_object_set_new(run->run, ROWS_KEY, counts) == 0 && !failed;
}

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

// The first release recorded no counts, but its tables imply how many rows each other have.
static void infer_row_counts(const results *run, size_t fewest[TABLE_COUNT]) {
    const char *command = run_word(run->run, "command", 1);
    size_t variants = 0, timed_comparisons = 0, timed_configs = 0;
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(run)[i];
        fewest[TABLE_FRAMES] += (size_t)row->frames * row->rounds;
        fewest[TABLE_BREAKDOWN] += config_is_peer(row->config) ? 0 : row->config->threads;
        variants += !config_is_peer(row->config);
    }
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++)
        timed_comparisons += results_compare(run)[i].speedup > 0;
    const frame_row *frames = results_frames(run);
    for (size_t i = 0; i < results_count(run, TABLE_FRAMES); i++)
        timed_configs += frames[i].round == 0 && frames[i].frame == 0;
    fewest[TABLE_SUMMARY] = larger(timed_comparisons, timed_configs);
    if (strcmp(command, "compare") == 0) {
        fewest[TABLE_COMPARE] = results_count(run, TABLE_SUMMARY);
        fewest[TABLE_VERIFY] = variants;
    }
}

static result_table main_table(const json_t *run) {
    return strcmp(run_word(run, "command", 1), "verify") == 0 ? TABLE_VERIFY : TABLE_SUMMARY;
}

// Without counts, every scene of the shard must at least have a row.
static pt_status check_scenes(const results *run, pt_error *err) {
    const result_table table = main_table(run->run);
    const run_shard shard = run_shard_of(run->run);
    const size_t all = json_array_size(json_object_get(run->run, "scenes"));
    const size_t expected = (all + shard.count - shard.number) / shard.count;
    row_index index;
    const pt_status status = row_index_create(run, table, CONFIG_SCENE, &index, err);
    size_t found = 0;
    for (size_t i = 0; i < index.count; found++)
        i += row_index_find(&index, row_config(index.rows[i])).count;
    row_index_free(&index);
    if (status || found >= expected || *run_option_value(run->run, "benchmark_filter"))
        return status;
    return fail_with(err, PT_BAD_ARGUMENT, "%s is missing or cut short: it has %zu of %zu scenes",
                     path_join(run->folder, table_layouts[table].file).text, found, expected);
}

// A cut in the last cell leaves a row that still parses. Files whose line ends were converted
// have been through an editor, which may have dropped the last one.
static bool ends_within_a_line(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    char start[1024] = {0};
    const bool is_cut = fread(start, 1, sizeof start - 1, file) && strstr(start, "\r\n") &&
                        fseek(file, -1, SEEK_END) == 0 && fgetc(file) != '\n';
    (void)fclose(file);
    return is_cut;
}

pt_status integrity_check(const results *run, unsigned read, unsigned needed, pt_error *err) {
    if (!run_is_complete(run->run)) return PT_OK;
    const json_t *recorded = json_object_get(run->run, ROWS_KEY);
    size_t fewest[TABLE_COUNT] = {0};
    if (!recorded) infer_row_counts(run, fewest);
    needed |= 1U << main_table(run->run);
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        const char *file = table_layouts[table].file;
        const path_text path = path_join(run->folder, file);
        if (recorded) fewest[table] = (size_t)json_integer_value(json_object_get(recorded, file));
        if (!(read & 1U << table) || !fewest[table]) continue;
        const size_t count = results_count(run, table);
        if (!path_exists(path.text)) {
            if (!(needed & 1U << table)) continue;
            return fail_with(err, PT_BAD_ARGUMENT, "%s is missing", path.text);
        }
        if (count < fewest[table] || (recorded && count > fewest[table]))
            return fail_with(err, PT_BAD_ARGUMENT, "%s is %s: it has %zu rows, not %zu", path.text,
                             count < fewest[table] ? "cut short" : "longer than the run left it",
                             count, fewest[table]);
        if (ends_within_a_line(path.text))
            return fail_with(err, PT_BAD_ARGUMENT, "%s is cut short: its last line has no end",
                             path.text);
    }
    return recorded ? PT_OK : check_scenes(run, err);
}
