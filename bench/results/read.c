// Reads a result folder back.
#include "bench/results/folder.h"

#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "bench/results/derived.h"
#include "bench/results/progress.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <stdlib.h>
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

pt_status results_read(const char *path, unsigned tables, results *out, pt_error *err) {
    struct stat facts;
    if (stat(path, &facts)) return fail_with_errno(err, path);
    return S_ISDIR(facts.st_mode) ? read_folder(path, tables, out, err)
                                  : csv_read_file(path, TABLE_SUMMARY, out, err);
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
