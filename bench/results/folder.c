// Writes a result folder.
#include "bench/results/folder.h"

#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "bench/results/derived.h"
#include "bench/results/integrity.h"
#include "bench/results/json_file.h"
#include "bench/results/overall.h"
#include "bench/results/progress.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct result_folder {
    results saved; // With the run's document and the folder's path.
    run_progress progress;
    int lock;
};

static path_text file_in(const result_folder *folder, const char *name) {
    return path_join(folder->saved.folder, name);
}

static pt_status write_run(const result_folder *folder, pt_error *err) {
    return json_file_write(file_in(folder, RESULT_RUN_FILE).text, folder->saved.run, err);
}

static pt_status lock_folder(result_folder *folder, const char *path, pt_error *err) {
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0) return fail_with_errno(err, path);
    // Some network file systems have no locks, which is no reason to refuse them.
    if (flock(folder->lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: another run is writing there", path);
    return PT_OK;
}

static pt_status drop_unsaved_rows(const result_folder *folder, pt_error *err) {
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        const path_text path = file_in(folder, table_layouts[table].file);
        const off_t size = (off_t)folder->progress.tables[table].bytes;
        if ((size ? truncate(path.text, size) : unlink(path.text)) && errno != ENOENT)
            return fail_with_errno(err, path.text);
    }
    return PT_OK;
}

// Without a record of progress, the tables were read whole.
static pt_status record_tables(result_folder *folder, pt_error *err) {
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        struct stat facts;
        if (stat(file_in(folder, table_layouts[table].file).text, &facts) == 0)
            folder->progress.tables[table] =
                (saved_part){(uint64_t)facts.st_size, results_count(&folder->saved, table)};
    }
    return progress_write(folder->saved.folder, &folder->progress, err);
}

// Rows cannot be appended to a table of a version that had fewer columns. While there is no record
// of progress the tables count whole, so a crash in between loses nothing.
static pt_status renew_old_tables(result_folder *folder, pt_error *err) {
    const path_text progress = file_in(folder, RESULT_PROGRESS_FILE);
    bool is_recorded = path_exists(progress.text);
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        const path_text path = file_in(folder, table_layouts[table].file);
        if (!path_exists(path.text) || csv_file_has_our_header(path.text, table)) continue;
        if (is_recorded && unlink(progress.text)) return fail_with_errno(err, progress.text);
        is_recorded = false;
        const pt_status status = csv_write_file(path.text, &folder->saved, table, err);
        if (status) return status;
    }
    return is_recorded ? PT_OK : record_tables(folder, err);
}

static pt_status claim_files(json_t *run, pt_error *err) {
    json_t *files = layout_list_files(run_word(run, "command", 1));
    return json_object_set_new(run, "files", files) ? fail_no_memory(err) : PT_OK;
}

static pt_status check_same_run(const json_t *old, const json_t *run, pt_error *err) {
    if ((run_predates_file_list(old) ? requests_differ : runs_differ)(old, run, err))
        return PT_BAD_ARGUMENT;
    const run_shard was = run_shard_of(old), is = run_shard_of(run);
    if (was.number != is.number || was.count != is.count)
        return fail_with(err, PT_BAD_ARGUMENT, "it holds shard %u/%u, not %u/%u", was.number,
                         was.count, is.number, is.count);
    const char *machine = run_text(old, "machine");
    if (!run_is_complete(old) && strcmp(machine, run_text(run, "machine")) != 0)
        return fail_with(err, PT_BAD_ARGUMENT, "it began on another machine, %s", machine);
    return PT_OK;
}

static pt_status read_to_resume(const char *path, unsigned tables, const json_t *run,
                                results *saved, pt_error *err) {
    pt_status status = results_read(path, tables, saved, err);
    if (status) return status;
    status = check_same_run(saved->run, run, err);
    if (!status)
        status = run_is_complete(saved->run) ? integrity_check(saved, tables, tables, err)
                                             : layout_check_replaceable(path, err);
    return status ? fail_at(err, status, "cannot resume %s", path) : PT_OK;
}

pt_status result_folder_check_resumable(const char *path, const run_request *request,
                                        pt_error *err) {
    if (!layout_find_results(path)) return PT_OK;
    json_t *run = run_describe(request);
    results saved = {0};
    const pt_status status =
        run ? read_to_resume(path, SMALL_TABLES, run, &saved, err) : fail_no_memory(err);
    results_free(&saved);
    json_decref(run);
    return status;
}

static pt_status resume_run(result_folder *folder, const char *path, const json_t *run,
                            pt_error *err) {
    pt_status status = read_to_resume(path, ALL_TABLES, run, &folder->saved, err);
    if (status) return status;
    if (run_is_complete(folder->saved.run)) return PT_OK;
    // A file may have been mended since, if no finished scene depends on the change.
    if (!run_add_warnings_of(folder->saved.run, run) ||
        json_object_set(folder->saved.run, "inputs", json_object_get(run, "inputs")))
        return fail_no_memory(err);
    if (path_exists(file_in(folder, RESULT_PROGRESS_FILE).text)) {
        status = progress_read(path, &folder->progress, err);
        if (!status) status = drop_unsaved_rows(folder, err);
    }
    if (!status) status = renew_old_tables(folder, err);
    if (!status && !run_change_build(folder->saved.run, run)) status = fail_no_memory(err);
    if (!status) status = claim_files(folder->saved.run, err);
    return status ? status : write_run(folder, err);
}

static pt_status start_run(result_folder *folder, const char *path, json_t *run, pt_error *err) {
    folder->saved.run = json_incref(run);
    folder->saved.folder = arena_copy_text(&folder->saved.storage, path);
    if (!folder->saved.folder || json_object_set_new(run, "complete", json_false()))
        return fail_no_memory(err);
    pt_status status = claim_files(run, err);
    if (!status) status = write_run(folder, err);
    return status ? status : progress_write(path, &folder->progress, err);
}

pt_status result_folder_check_unused(const char *path, pt_error *err) {
    const char *found = layout_find_results(path);
    if (!found) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s already holds results (%s); choose another folder, or add --overwrite to "
                     "replace them",
                     path, found);
}

static pt_status take_folder(result_folder *folder, const char *path, folder_mode mode, json_t *run,
                             pt_error *err) {
    pt_status status = folder_create(path, err);
    if (!status) status = lock_folder(folder, path, err);
    if (status) return status;
    if (mode == FOLDER_CREATE) {
        status = result_folder_check_unused(path, err);
    } else if (layout_find_results(path)) {
        if (mode == FOLDER_RESUME) return resume_run(folder, path, run, err);
        status = layout_remove_results(path, err);
    }
    return status ? status : start_run(folder, path, run, err);
}

pt_status result_folder_open_for(const char *path, folder_mode mode, json_t *run,
                                 result_folder **out, pt_error *err) {
    *out = run ? calloc(1, sizeof **out) : NULL;
    if (!*out) return fail_no_memory(err);
    (*out)->lock = -1;
    const pt_status status = take_folder(*out, path, mode, run, err);
    if (status) {
        result_folder_close(*out);
        *out = NULL;
    }
    return status;
}

pt_status result_folder_open(const char *path, folder_mode mode, const run_request *request,
                             result_folder **out, pt_error *err) {
    json_t *run = run_describe(request);
    const pt_status status = result_folder_open_for(path, mode, run, out, err);
    json_decref(run);
    return status;
}

pt_status result_folder_open_under(const char *parent, const run_request *request,
                                   result_folder **out, pt_error *err) {
    json_t *run = run_describe(request);
    const path_text path = path_join(parent, run_text(run, "run_id"));
    const pt_status status = result_folder_open_for(path.text, FOLDER_CREATE, run, out, err);
    json_decref(run);
    return status;
}

const char *result_folder_path(const result_folder *folder) { return folder->saved.folder; }

const results *result_folder_results(const result_folder *folder) { return &folder->saved; }

static pt_status add_rows(result_folder *folder, const results *rows, pt_error *err) {
    results *saved = &folder->saved;
    const size_t first = results_count(saved, TABLE_SUMMARY);
    pt_status status = results_append(saved, rows, err);
    if (!status && results_count(rows, TABLE_SUMMARY))
        status = derive_summaries(rows, results_row(saved, TABLE_SUMMARY, first), err);
    for (result_table table = 0; !status && table < TABLE_COUNT; table++)
        status = stamp_rows(saved, table, folder->progress.tables[table].rows, err);
    return status;
}

static pt_status append_new_rows(const result_folder *folder, result_table table, saved_part *part,
                                 pt_error *err) {
    if (part->rows == results_count(&folder->saved, table)) return PT_OK;
    const path_text path = file_in(folder, table_layouts[table].file);
    FILE *out = fopen(path.text, "ae");
    if (!out) return fail_with_errno(err, path.text);
    if (!part->bytes) {
        csv_write_header(out, table);
        fputs(CSV_LINE_END, out);
    }
    csv_write_rows(out, &folder->saved, table, part->rows);
    const bool failed = fflush(out) || ferror(out) || fdatasync(fileno(out));
    const pt_status status = failed ? fail_with_errno(err, path.text) : PT_OK;
    *part = (saved_part){(uint64_t)ftello(out), results_count(&folder->saved, table)};
    return fclose(out) && !status ? fail_with_errno(err, path.text) : status;
}

pt_status result_folder_save_scene(result_folder *folder, const results *rows, pt_error *err) {
    if (!rows->config_count) return PT_OK;
    if (run_is_complete(folder->saved.run))
        return fail_with(err, PT_BAD_ARGUMENT, "%s: the run is complete, yet rows are missing",
                         folder->saved.folder);
    pt_status status = add_rows(folder, rows, err);
    run_progress next = folder->progress;
    for (result_table table = 0; !status && table < TABLE_COUNT; table++)
        status = append_new_rows(folder, table, &next.tables[table], err);
    if (!status) status = progress_write(folder->saved.folder, &next, err);
    if (status)
        drop_unsaved_rows(folder, NULL);
    else
        folder->progress = next;
    return status;
}

pt_status result_folder_warn(result_folder *folder, const char *warning, pt_error *err) {
    if (run_is_complete(folder->saved.run)) return PT_OK;
    if (!run_add_warning(folder->saved.run, warning)) return fail_no_memory(err);
    return write_run(folder, err);
}

static pt_status save_overall(result_folder *folder, pt_error *err) {
    const results *saved = &folder->saved;
    if (results_count(saved, TABLE_OVERALL)) return PT_OK;
    results rows = {0};
    pt_status status = overall_add_rows(saved, &rows, err);
    if (!status) status = result_folder_save_scene(folder, &rows, err);
    results_free(&rows);
    return status;
}

pt_status result_folder_finish(result_folder *folder, pt_error *err) {
    if (run_is_complete(folder->saved.run)) return PT_OK;
    pt_status status = save_overall(folder, err);
    if (status) return status;
    if (!integrity_record(&folder->saved)) return fail_no_memory(err);
    if (json_object_set_new(folder->saved.run, "complete", json_true())) return fail_no_memory(err);
    status = write_run(folder, err);
    if (!status) unlink(file_in(folder, RESULT_PROGRESS_FILE).text);
    return status;
}

void result_folder_close(result_folder *folder) {
    if (!folder) return;
    if (folder->lock >= 0) close(folder->lock);
    results_free(&folder->saved);
    free(folder);
}
