#include "bench/report/history.h"

#include "bench/report/dates.h"
#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "bench/results/folder.h"
#include "scenes/base/failure.h"
#include "scenes/base/table.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    result_table table;
    const char *name;
} files[] = {
    {TABLE_COMPARE, SITE_COMPARE_HISTORY_FILE},
    {TABLE_OVERALL, SITE_OVERALL_HISTORY_FILE},
    {TABLE_SUMMARY, SITE_HISTORY_FILE},
};
enum { FILE_COUNT = sizeof files / sizeof *files };

// The file's columns, and then those of ours that it lacks.
typedef struct file_header {
    const column *columns[TABLE_MAX_COLUMNS + MAX_COLUMNS]; // NULL where we do not know one.
    size_t old_count, count;
} file_header;

// The length up to the first of `stops` that is not within quotation marks.
static size_t length_until(const char *text, const char *stops) {
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || !strchr(stops, text[length])); length++)
        quoted ^= text[length] == '"';
    return length;
}

// False unless the first line has the required columns with commas between, as we write them.
static bool read_header(const char *text, result_table table, file_header *out) {
    const table_layout *layout = &table_layouts[table];
    bool found[MAX_COLUMNS] = {false};
    *out = (file_header){0};
    for (bool more = text != NULL; more; out->count++) {
        if (out->count == TABLE_MAX_COLUMNS) return false;
        const size_t length = length_until(text, ",\r\n");
        for (uint32_t i = 0; i < layout->column_count; i++) {
            const char *name = layout->columns[i].name;
            if (strlen(name) != length || strncasecmp(text, name, length) != 0) continue;
            out->columns[out->count] = &layout->columns[i];
            found[i] = true;
        }
        more = text[length] == ',';
        text += length + more;
    }
    out->old_count = out->count;
    for (uint32_t i = 0; i < layout->column_count; i++) {
        if (!found[i] && !layout->columns[i].optional) return false;
        if (!found[i]) out->columns[out->count++] = &layout->columns[i];
    }
    return true;
}

// A file in another form is written anew, so it must have no column that would be lost.
static pt_status read_table(const char *path, result_table table, site_history *out,
                            pt_error *err) {
    file_contents *contents = &out->texts[table];
    pt_status status = file_read_text(path, MAX_CSV_BYTES, contents, err);
    if (status) return status;
    const char *text = (const char *)contents->bytes;
    file_header header;
    const other_columns others =
        read_header(text, table, &header) ? OTHER_COLUMNS_IGNORED : OTHER_COLUMNS_REFUSED;
    status = csv_parse_rows(text, contents->size, table, others, &out->rows, err);
    out->stored[table] = results_count(&out->rows, table);
    if (!status && table == TABLE_SUMMARY) status = dates_restore(&out->rows, err);
    if (status) return fail_at(err, status, "%s", path_base_name(path));
    return table == TABLE_SUMMARY ? results_fill_in_old_rows(&out->rows, path, err) : PT_OK;
}

pt_status history_read(const char *site_path, site_history *out, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = FILE_COUNT; !status && i-- > 0;) {
        const path_text path = path_join(site_path, files[i].name);
        if (path_exists(path.text)) status = read_table(path.text, files[i].table, out, err);
    }
    return status;
}

void history_free(site_history *history) {
    for (result_table table = 0; table < TABLE_COUNT; table++) free(history->texts[table].bytes);
    results_free(&history->rows);
}

bool history_has_run(site_history *history, result_table table, const char *run_id) {
    const char *kept = results_keep_text(&history->rows, run_id);
    const column *id = table_layouts[table].columns;
    while (strcmp(id->name, "run_id") != 0) id++;
    for (size_t i = 0; i < results_count(&history->rows, table); i++)
        if (*(const char *const *)column_field(id, results_row(&history->rows, table, i)) == kept)
            return true;
    return false;
}

pt_status history_add_run(site_history *history, const results *run, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t k = 0; k < FILE_COUNT; k++) {
        const result_table table = files[k].table;
        if (history_has_run(history, table, run_text(run->run, "run_id"))) continue;
        for (size_t i = 0; !status && i < results_count(run, table); i++)
            status = results_add(&history->rows, table, results_row(run, table, i), err);
    }
    return status;
}

// Unlike a comment or a line of empty cells, it has its row's run_id.
static bool is_line_of(const summary_row *row, const char *line, const file_header *header) {
    for (size_t i = 0; !header->columns[i] || strcmp(header->columns[i]->name, "run_id") != 0;
         i++) {
        line += length_until(line, ",\r\n");
        line += *line == ',';
    }
    const size_t length = length_until(line, ",\r\n");
    return length && memmem(line, length, row->run_id, strlen(row->run_id));
}

// Empty cells get the values of `row`, unless that is NULL.
static void copy_line(FILE *out, const char *line, const file_header *header, const void *row) {
    const bool may_be_comment = *line == '#';
    for (size_t i = 0; i < header->count; i++) {
        const size_t length = length_until(line, ",\r\n");
        if (i) fputc(',', out);
        fwrite(line, 1, length, out);
        if (!length && row && header->columns[i]) csv_write_cell(out, header->columns[i], row);
        line += length;
        if (may_be_comment && *line != ',' && i + 1 < header->old_count) break;
        line += *line == ',' && i + 1 < header->count;
    }
    fwrite(line, 1, length_until(line, "\r\n"), out);
    fputs(CSV_LINE_END, out);
}

static const char *next_line(const char *line) {
    line += length_until(line, "\r\n");
    return line + strspn(line, "\r\n");
}

static void copy_old_lines(FILE *out, const site_history *history, result_table table,
                           const file_header *header) {
    const char *line = (const char *)history->texts[table].bytes;
    fwrite(line, 1, length_until(line, "\r\n"), out);
    for (size_t i = header->old_count; i < header->count; i++)
        fprintf(out, ",%s", header->columns[i]->name);
    fputs(CSV_LINE_END, out);
    const summary_row *rows = results_summary(&history->rows);
    const size_t count = table == TABLE_SUMMARY ? history->stored[table] : 0;
    for (size_t next = 0; *(line = next_line(line));) {
        while (next < count && !*rows[next].run_id) next++; // Nothing is found for those.
        const bool is_row = next < count && is_line_of(&rows[next], line, header);
        copy_line(out, line, header, is_row ? &rows[next++] : NULL);
    }
}

static pt_status write_table(const site_history *history, result_table table, const char *path,
                             pt_error *err) {
    const char *text = (const char *)history->texts[table].bytes;
    file_header header;
    if (!read_header(text, table, &header)) return csv_write_file(path, &history->rows, table, err);
    file_writer writer;
    const pt_status status = file_writer_open(&writer, path, err);
    if (status) return status;
    copy_old_lines(writer.stream, history, table, &header);
    for (size_t row = history->stored[table]; row < results_count(&history->rows, table); row++) {
        for (size_t i = 0; i < header.count; i++) {
            if (i) fputc(',', writer.stream);
            if (header.columns[i])
                csv_write_cell(writer.stream, header.columns[i],
                               results_row(&history->rows, table, row));
        }
        fputs(CSV_LINE_END, writer.stream);
    }
    return file_writer_commit(&writer, err);
}

pt_status history_write(const site_history *history, const char *site_path, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < FILE_COUNT; i++) {
        const result_table table = files[i].table;
        if (results_count(&history->rows, table) > history->stored[table])
            status = write_table(history, table, path_join(site_path, files[i].name).text, err);
    }
    return status;
}
