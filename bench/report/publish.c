#include "bench/report/publish.h"

#include "bench/report/ci_files.h"
#include "bench/report/page.h"
#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "bench/results/folder.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <stdlib.h>
#include <string.h>

#define HISTORY_FILE "history.csv"
#define INDEX_FILE "index.html"

typedef struct history {
    path_text path;
    file_contents text; // NULL if there is no file yet.
    results rows;
} history;

static pt_status check_publishable(const results *run, const char *path, pt_error *err) {
    if (!run->run) return fail_with(err, PT_BAD_ARGUMENT, "%s: not a result folder", path);
    const run_shard shard = run_shard_of(run->run);
    if (shard.count > 1)
        return fail_with(err, PT_BAD_ARGUMENT, "%s is shard %u/%u; merge the shards first", path,
                         shard.number, shard.count);
    if (!results_count(run, TABLE_SUMMARY))
        return fail_with(err, PT_BAD_ARGUMENT, "%s has no times to publish", path);
    const char *id = run_text(run->run, "run_id");
    if (*id == '.' || strchr(id, '/'))
        return fail_with(err, PT_BAD_ARGUMENT, "%s: the run_id \"%s\" cannot name a folder", path,
                         id);
    return PT_OK;
}

// How many columns the file's header has after ours, or -1 if it does not start with ours.
static int count_later_columns(const char *text) {
    if (!text) return -1;
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    for (uint32_t i = 0; i < layout->column_count; i++) {
        const size_t length = strlen(layout->columns[i].name);
        if ((i && *text++ != ',') || strncmp(text, layout->columns[i].name, length) != 0) return -1;
        text += length;
    }
    if (!strchr(",\r\n", *text)) return -1;
    int count = 0;
    bool quoted = false;
    for (; *text && (quoted || !strchr("\r\n", *text)); text++) {
        quoted ^= *text == '"';
        count += !quoted && *text == ',';
    }
    return count;
}

// A history in another layout is written anew, which must lose no column.
static pt_status read_history(const char *site_path, history *out, pt_error *err) {
    out->path = path_join(site_path, HISTORY_FILE);
    if (!path_exists(out->path.text)) {
        if (!path_exists(path_join(site_path, INDEX_FILE).text)) return PT_OK;
        return fail_with(err, PT_BAD_ARGUMENT,
                         "the site has an " INDEX_FILE
                         " of its own, which publishing would replace");
    }
    pt_status status = file_read_text(out->path.text, MAX_CSV_BYTES, &out->text, err);
    if (status) return status;
    const char *text = (const char *)out->text.bytes;
    const other_columns others =
        count_later_columns(text) < 0 ? OTHER_COLUMNS_REFUSED : OTHER_COLUMNS_IGNORED;
    status = csv_parse_rows(text, out->text.size, TABLE_SUMMARY, others, &out->rows, err);
    return status ? fail_at(err, status, HISTORY_FILE) : PT_OK;
}

static bool history_has_run(const history *past, const results *run) {
    for (size_t i = 0; i < results_count(&past->rows, TABLE_SUMMARY); i++)
        if (!strcmp(results_summary(&past->rows)[i].run_id, results_summary(run)->run_id))
            return true;
    return false;
}

// Keeps the old lines byte for byte, with any columns of a later version.
static pt_status write_history(const history *past, const results *run, pt_error *err) {
    const char *text = (const char *)past->text.bytes;
    const int later_columns = count_later_columns(text);
    if (later_columns < 0) return csv_write_file(past->path.text, &past->rows, TABLE_SUMMARY, err);
    file_writer writer;
    const pt_status status = file_writer_open(&writer, past->path.text, err);
    if (status) return status;
    fwrite(text, 1, past->text.size, writer.stream);
    if (text[past->text.size - 1] != '\n') fputs(CSV_LINE_END, writer.stream);
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        csv_write_row(writer.stream, TABLE_SUMMARY, &results_summary(run)[i]);
        for (int later = 0; later < later_columns; later++) fputc(',', writer.stream);
        fputs(CSV_LINE_END, writer.stream);
    }
    return file_writer_commit(&writer, err);
}

static pt_status store_run(const results *run, const char *site_path, pt_error *err) {
    const path_text folder =
        path_join(path_join(site_path, "runs").text, run_text(run->run, "run_id"));
    pt_status status = PT_OK;
    for (result_table table = 0; !status && table < TABLE_COUNT; table++) {
        const path_text path = path_join(run->folder, table_layouts[table].file);
        if (results_count(run, table)) status = layout_copy_file(path.text, folder.text, err);
    }
    return status
               ? status
               : layout_copy_file(path_join(run->folder, RESULT_RUN_FILE).text, folder.text, err);
}

// The history comes last: once it names the run, the rest is there.
static pt_status add_to_site(const results *run, history *past, const char *site_path,
                             pt_error *err) {
    pt_status status = store_run(run, site_path, err);
    for (size_t i = 0; !status && i < results_count(run, TABLE_SUMMARY); i++)
        status = results_add(&past->rows, TABLE_SUMMARY, &results_summary(run)[i], err);
    if (!status) status = page_write(run, &past->rows, path_join(site_path, INDEX_FILE).text, err);
    if (!status) status = ci_files_write(run, site_path, err);
    // GitHub Pages then serves the files as they are.
    if (!status) status = file_write(path_join(site_path, ".nojekyll").text, "", 0, err);
    return status ? status : write_history(past, run, err);
}

pt_status publish_run(const char *run_path, const char *site_path, bool *added, pt_error *err) {
    results run = {0};
    history past = {0};
    pt_status status = results_read_complete(run_path, ALL_TABLES, &run, err);
    if (!status) status = check_publishable(&run, run_path, err);
    if (!status) status = read_history(site_path, &past, err);

    *added = !status && !history_has_run(&past, &run);
    if (*added) status = add_to_site(&run, &past, site_path, err);
    free(past.text.bytes);
    results_free(&past.rows);
    results_free(&run);
    return status;
}
