#include "bench/results/csv.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/table.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A spreadsheet would run a cell that starts like a formula, so such a text gets an apostrophe in
// front. So does a text that would look guarded, which lets the reader take exactly one away.
static bool needs_guard(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r\n", *text);
}

// Semicolons and tabs separate fields for some spreadsheets, and readers trim blanks.
static bool needs_quotes(const char *text) {
    return strpbrk(text, ",;\t\"\r\n") || *text == '#' || *text == ' ' ||
           (*text && text[strlen(text) - 1] == ' ');
}

static void write_text(FILE *out, const char *text) {
    if (needs_guard(text)) {
        fputs("\"'", out);
        for (; *text; text++) fprintf(out, *text == '"' ? "%c\"" : "%c", *text);
        fputc('"', out);
    } else if (needs_quotes(text)) {
        csv_fwrite(out, text, strlen(text));
    } else {
        fputs(text, out);
    }
}

void csv_write_header(FILE *out, result_table table) {
    const table_layout *layout = &table_layouts[table];
    for (uint32_t i = 0; i < layout->column_count; i++)
        fprintf(out, i ? ",%s" : "%s", layout->columns[i].name);
}

void csv_write_cell(FILE *out, const column *of, const void *row) {
    cell_buffer buffer;
    const char *text = column_text(of, row, &buffer);
    if (of->kind == COLUMN_TEXT)
        write_text(out, text);
    else
        fputs(text, out);
}

// Most texts are the very ones of the row before, which spares looking at them again.
void csv_write_rows(FILE *out, const results *all, result_table table, size_t first) {
    const table_layout *layout = &table_layouts[table];
    const char *known_plain[MAX_COLUMNS] = {0};
    for (size_t i = first; i < results_count(all, table); i++) {
        const void *row = results_row(all, table, i);
        for (uint32_t k = 0; k < layout->column_count; k++) {
            cell_buffer buffer;
            const char *text = column_text(&layout->columns[k], row, &buffer);
            if (k) putc_unlocked(',', out);
            if (layout->columns[k].kind != COLUMN_TEXT || text == known_plain[k] ||
                !(needs_guard(text) || needs_quotes(text))) {
                fputs_unlocked(text, out);
                known_plain[k] = text;
            } else {
                write_text(out, text);
            }
        }
        fputs_unlocked(CSV_LINE_END, out);
    }
}

bool csv_file_has_our_header(const char *path, result_table table) {
    char ours[2048] = "", theirs[sizeof ours];
    FILE *text = fmemopen(ours, sizeof ours, "w"), *file = fopen(path, "rbe");
    if (text) {
        csv_write_header(text, table);
        fputs(CSV_LINE_END, text);
        fclose(text);
    }
    const bool is_ours = file && fgets(theirs, sizeof theirs, file) && strcmp(ours, theirs) == 0;
    if (file) fclose(file);
    return is_ours;
}

pt_status csv_write_file(const char *path, const results *all, result_table table, pt_error *err) {
    file_writer writer;
    const pt_status status = file_writer_open(&writer, path, err);
    if (status) return status;
    csv_write_header(writer.stream, table);
    fputs(CSV_LINE_END, writer.stream);
    csv_write_rows(writer.stream, all, table, 0);
    return file_writer_commit(&writer, err);
}

typedef struct cell {
    const table_row *line;
    uint32_t index;
    const column *column;
    const char *text;
} cell;

static pt_status read_small_number(const cell *from, uint32_t *out, pt_error *err) {
    uint64_t value = 0;
    const pt_status status = table_whole_number(from->line, from->index, &value, err);
    if (!status && value > UINT32_MAX)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: %s is too large", from->column->name,
                         from->text);
    *out = (uint32_t)value;
    return status;
}

static pt_status read_hash(const cell *from, uint64_t *out, pt_error *err) {
    const size_t prefix = strlen(HASH_PREFIX), digits = 16;
    if (strncasecmp(from->text, HASH_PREFIX, prefix) != 0 ||
        strspn(from->text + prefix, "0123456789abcdefABCDEF") != digits ||
        from->text[prefix + digits])
        return fail_with(err, PT_BAD_ARGUMENT,
                         "%s: \"%s\" is not " HASH_PREFIX " and 16 hexadecimal digits",
                         from->column->name, from->text);
    *out = strtoull(from->text + prefix, NULL, 16);
    return PT_OK;
}

// `field` starts zeroed, which is the empty value of the kinds that are not set here.
static pt_status read_cell(const cell *from, void *field, pt_error *err) {
    // R writes NA in an empty cell.
    const char *text =
        from->column->kind != COLUMN_TEXT && strcmp(from->text, "NA") == 0 ? "" : from->text;
    switch (from->column->kind) {
    case COLUMN_TEXT:
        *(const char **)field = *text == '\'' && needs_guard(text + 1) ? text + 1 : text;
        return PT_OK;
    case COLUMN_NAME:
        *(int *)field = NO_VALUE;
        if (!*text || !name_parse(from->column->names, text, field, err)) return PT_OK;
        return fail_at(err, PT_BAD_ARGUMENT, "%s", from->column->name);
    case COLUMN_INDEX: return read_small_number(from, field, err);
    case COLUMN_EXTENT: return *text ? read_small_number(from, field, err) : PT_OK;
    case COLUMN_COUNT:
        *(int64_t *)field = NO_VALUE;
        return *text ? table_whole_number(from->line, from->index, field, err) : PT_OK;
    case COLUMN_COUNTER:
        return *text ? table_whole_number(from->line, from->index, field, err) : PT_OK;
    case COLUMN_REAL:
        *(double *)field = NAN;
        return *text ? table_number(from->line, from->index, field, err) : PT_OK;
    case COLUMN_HASH: return *text ? read_hash(from, field, err) : PT_OK;
    }
    return PT_OK;
}

typedef struct row_reader {
    results *all;
    result_table table;
} row_reader;

static pt_status read_row(const table_row *line, void *context, pt_error *err) {
    const row_reader *reader = context;
    const table_layout *layout = &table_layouts[reader->table];
    result_config config = {.scene = "", .renderer = ""};
    any_row row;
    memset(&row, 0, sizeof row);
    row.config = &config;
    for (uint32_t i = 0; i < layout->column_count; i++) {
        const cell from = {line, i, &layout->columns[i], table_text(line, i)};
        char *holder = from.column->in_config ? (char *)&config : (char *)&row;
        const pt_status status = read_cell(&from, holder + from.column->offset, err);
        if (status) return status;
        if (from.column->kind != COLUMN_COUNTER) continue;
        row.summary.has_counters |= *from.text != 0;
        if (!*from.text) row.summary.missing_counters |= column_counter_bit(from.column);
    }
    if (!*config.renderer || (!*config.scene && reader->table != TABLE_OVERALL))
        return fail_with(err, PT_BAD_ARGUMENT, "%s is empty",
                         *config.renderer ? "scene" : "renderer");
    return results_add(reader->all, reader->table, &row, err);
}

pt_status csv_parse_rows(const char *text, size_t size, result_table table, other_columns others,
                         results *all, pt_error *err) {
    const table_layout *layout = &table_layouts[table];
    table_column wanted[MAX_COLUMNS];
    for (uint32_t i = 0; i < layout->column_count; i++)
        wanted[i] = (table_column){layout->columns[i].name, layout->columns[i].optional};
    const table_reader reader = {
        .columns = wanted,
        .column_count = layout->column_count,
        .ignores_other_columns = others == OTHER_COLUMNS_IGNORED,
        .visit = read_row,
        .context = &(row_reader){all, table},
    };
    return table_parse(text, size, &reader, err);
}

pt_status csv_read_file(const char *path, result_table table, results *all, pt_error *err) {
    file_contents text;
    pt_status status = file_read_text(path, MAX_CSV_BYTES, &text, err);
    if (status) return status;
    status = csv_parse_rows((char *)text.bytes, text.size, table, OTHER_COLUMNS_IGNORED, all, err);
    free(text.bytes);
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}
