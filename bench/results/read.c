// Reads a result folder back.
#include "bench/results/folder.h"

#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "bench/results/derived.h"
#include "bench/results/progress.h"
#include "bench/results/row_index.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static pt_status read_saved_part(const char *path, result_table table, saved_part part,
                                 results *out, pt_error *err) {
    if (!part.bytes) return PT_OK;
    file_contents text;
    pt_status status = file_read(path, MAX_CSV_BYTES, &text, err);
    if (status) return status;
    const bool ends_a_line = text.size >= part.bytes && text.bytes[part.bytes - 1] == '\n';
    if (ends_a_line)
        status =
            csv_parse_rows((char *)text.bytes, part.bytes, table, OTHER_COLUMNS_REFUSED, out, err);
    free(text.bytes);
    if (!status && (!ends_a_line || results_count(out, table) != part.rows))
        status = fail_with(err, PT_BAD_ARGUMENT, "changed since the run was interrupted");
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}

static pt_status read_folder(const char *folder, unsigned tables, results *out, pt_error *err) {
    const path_text run_path = path_join(folder, RESULT_RUN_FILE);
    if (!path_exists(run_path.text))
        return fail_with(err, PT_BAD_ARGUMENT, "%s: not a result folder: it has no %s", folder,
                         RESULT_RUN_FILE);
    out->folder = arena_copy_text(&out->storage, folder);
    pt_status status = out->folder ? run_read(run_path.text, &out->run, err) : fail_no_memory(err);
    const bool complete = run_is_complete(out->run);
    run_progress progress = {0};
    // The tables alone count once the record of progress is gone.
    const bool partial = !complete && path_exists(path_join(folder, RESULT_PROGRESS_FILE).text);
    if (!status && partial) status = progress_read(folder, &progress, err);
    for (result_table table = 0; !status && table < TABLE_COUNT; table++) {
        const path_text path = path_join(folder, table_layouts[table].file);
        if (!(tables & 1U << table)) continue;
        if (partial)
            status = read_saved_part(path.text, table, progress.tables[table], out, err);
        else if (path_exists(path.text))
            status = csv_read_file(path.text, table, out, err);
        if (!status) status = stamp_rows(out, table, 0, err);
    }
    return status ? status : derive_summaries(out, out->tables[TABLE_SUMMARY].rows, err);
}

static bool holds_run(const char *folder, const char *run_id) {
    json_t *run = NULL;
    const bool holds = !run_read(path_join(folder, RESULT_RUN_FILE).text, &run, NULL) &&
                       strcmp(run_text(run, "run_id"), run_id) == 0;
    json_decref(run);
    return holds;
}

// Tables that are gone or damaged leave the rows their mean times.
static pt_status fill_in_run(summary_row *rows, size_t count, const char *folder, pt_error *err) {
    results own = {0};
    row_index index = {0};
    const unsigned tables = 1U << TABLE_SUMMARY | (rows->typical_ms > 0 ? 0 : 1U << TABLE_FRAMES);
    pt_status status = read_folder(folder, tables, &own, err);
    if (status != PT_NO_MEMORY)
        status = row_index_create(&own, TABLE_SUMMARY, CONFIG_ALL, &index, err);
    for (summary_row *row = rows; !status && row < rows + count; row++) {
        row->conditions = conditions_of_run(own.run);
        const summary_row *full = row_index_first(&index, row->config);
        if (row->typical_ms > 0 || !full || !(full->typical_ms > 0)) continue;
        row->typical_ms = full->typical_ms;
        row->slowest_ms = full->slowest_ms;
        row->slowest_frame = full->slowest_frame;
    }
    row_index_free(&index);
    results_free(&own);
    return status;
}

pt_status results_fill_in_old_rows(results *rows, const char *file_path, pt_error *err) {
    char *beside = path_beside(file_path, ".");
    pt_status status = beside ? PT_OK : fail_no_memory(err);
    summary_row *all = rows->tables[TABLE_SUMMARY].rows;
    const size_t count = results_count(rows, TABLE_SUMMARY);
    for (size_t first = 0, end = 0; !status && first < count; first = end) {
        const char *id = all[first].run_id;
        while (end < count && all[end].run_id == id) end++;
        if (conditions_are_known(&all[first].conditions) || !layout_id_names_a_folder(id)) continue;
        const path_text on_site = layout_site_run_path(beside, id);
        const char *folder = path_exists(on_site.text) ? on_site.text : beside;
        if (holds_run(folder, id)) status = fill_in_run(all + first, end - first, folder, err);
    }
    free(beside);
    return status;
}

pt_status results_read(const char *path, unsigned tables, results *out, pt_error *err) {
    struct stat facts;
    if (stat(path, &facts)) return fail_with_errno(err, path);
    if (S_ISDIR(facts.st_mode)) return read_folder(path, tables, out, err);
    const pt_status status = csv_read_file(path, TABLE_SUMMARY, out, err);
    return status ? status : results_fill_in_old_rows(out, path, err);
}

pt_status results_read_complete(const char *path, unsigned tables, results *out, pt_error *err) {
    pt_status status = results_read(path, tables, out, err);
    if (status) return status;
    // A table that is named alone is no more whole than the run around it.
    char *progress_path = out->run ? NULL : path_beside(path, RESULT_PROGRESS_FILE);
    const bool complete =
        out->run ? run_is_complete(out->run) : !progress_path || !path_exists(progress_path);
    free(progress_path);
    if (complete) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s: the run is incomplete; repeat its command with --resume to finish it",
                     path);
}
