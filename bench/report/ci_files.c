#include "bench/report/ci_files.h"

#include "bench/report/answer.h"
#include "bench/report/page_data.h"
#include "bench/results/json_file.h"
#include "bench/results/layout.h"
#include "bench/results/overall.h"
#include "bench/results/row_index.h"
#include "bench/results/run.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// GitHub drops a summary of more than 1 MiB.
enum { MAX_SUMMARY_ROWS = 1000 };

static void write_escaped(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length && text[i]; i++) {
        if (strchr("\\`*_[]<>|~&$#!@", text[i])) fputc('\\', out);
        fputc(strchr("\r\n", text[i]) ? ' ' : text[i], out);
    }
}

static void write_text(FILE *out, const char *before, const char *text) {
    fputs(before, out);
    write_escaped(out, text, strlen(text));
}

static void write_table_row(FILE *out, const summary_row *row, const compare_row *comparison) {
    const result_config *config = row->config;
    write_text(out, "| ", config->scene);
    write_text(out, " | ", config_describe(config, CONFIG_RENDERER | CONFIG_DRAW).text);
    write_text(out, " | ", config_describe(config, CONFIG_SETTING & ~CONFIG_TILE).text);
    fprintf(out, " | %.4g | %.4g | ", summary_ms(row), row->p99_ms);
    if (comparison && comparison->verdict != VERDICT_BASELINE && isfinite(comparison->speedup)) {
        fprintf(out, "%.3f", comparison->speedup);
        if (isfinite(comparison->speedup_low) && isfinite(comparison->speedup_high))
            fprintf(out, " (%.3f to %.3f)", comparison->speedup_low, comparison->speedup_high);
    }
    fprintf(out, " | %s |\n", comparison ? name_of(&verdict_names, comparison->verdict) : "");
}

static void write_job_summary(FILE *out, const results *run, const char *answer,
                              const row_index *comparisons) {
    write_text(out, "## portalbench run ", run_text(run->run, "run_id"));
    fputs("\n\n", out);
    for (const char *end; (end = strchr(answer, '\n')); answer = end + 1) {
        write_escaped(out, answer, (size_t)(end - answer));
        fputs("\n\n", out);
    }
    write_text(out, "Measured on ", run_text(run->run, "machine"));
    if (*run_text(run->run, "commit")) write_text(out, " at ", run_text(run->run, "commit"));
    const json_t *inputs = json_object_get(run->run, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *file = json_array_get(inputs, i);
        if (!*run_text(file, "edition")) continue;
        write_text(out, ", with ", run_text(file, "file"));
        write_text(out, " of ", run_text(file, "edition"));
    }
    const char *other_commit = run_text(json_object_get(run->run, "against"), "commit");
    if (*other_commit) write_text(out, ", against ", other_commit);
    fputs(".\n\n", out);
    for (size_t i = 0; *run_word(run->run, "warnings", i); i++) {
        write_text(out, "> Warning: ", run_word(run->run, "warnings", i));
        fputs("\n\n", out);
    }
    fputs("| Scene | Renderer | Setting | Typical ms | p99 ms | Speed-up | Verdict |\n"
          "|---|---|---|--:|--:|---|---|\n",
          out);
    const size_t count = results_count(run, TABLE_SUMMARY);
    for (size_t i = 0; i < count && i < MAX_SUMMARY_ROWS; i++) {
        const summary_row *row = &results_summary(run)[i];
        write_table_row(out, row, row_index_first(comparisons, row->config));
    }
    if (count > MAX_SUMMARY_ROWS)
        fprintf(out, "\nThe other %zu rows are in summary.csv.\n", count - MAX_SUMMARY_ROWS);
}

static pt_status save_job_summary(const results *run, const char *path, pt_error *err) {
    char *answer = answer_text(run);
    row_index comparisons = {0};
    pt_status status = answer ? row_index_create(run, TABLE_COMPARE, CONFIG_ALL, &comparisons, err)
                              : fail_no_memory(err);
    file_writer writer;
    if (!status) status = file_writer_open(&writer, path, err);
    if (!status) {
        write_job_summary(writer.stream, run, answer, &comparisons);
        status = file_writer_commit(&writer, err);
    }
    row_index_free(&comparisons);
    free(answer);
    return status;
}

// The action joins runs by "name", so that holds the whole configuration and the conditions.
static json_t *describe_for_action(const results *run) {
    json_t *entries = json_array();
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(run)[i];
        if (!isfinite(summary_ms(row)) || row->picture == PICTURE_WRONG ||
            renderer_is_of_other_build(row->config->renderer))
            continue;
        const config_label setting = config_describe(row->config, CONFIG_ALL & ~CONFIG_SCENE);
        json_push(&entries,
                  json_pack("{s:s+++, s:s, s:f, s:o}",                        //
                            "name", row->config->scene, ", ", setting.text,   //
                            conditions_describe(&row->conditions, ", ").text, //
                            "unit", "ms", "value", summary_ms(row), "extra",
                            json_sprintf("p50 %.4g ms, p99 %.4g ms, %u rounds on %s", row->p50_ms,
                                         row->p99_ms, row->rounds, row->machine)));
    }
    return entries;
}

pt_status ci_files_write(const results *run, const char *folder, pt_error *err) {
    pt_status status = save_job_summary(run, path_join(folder, RESULT_JOB_SUMMARY_FILE).text, err);
    json_t *entries = describe_for_action(run);
    if (!status) status = json_file_write(path_join(folder, RESULT_ACTION_FILE).text, entries, err);
    json_decref(entries);
    return status;
}
