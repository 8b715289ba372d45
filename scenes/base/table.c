#include "scenes/base/table.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/numbers.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

enum { MAX_HEADER_LINE = 100, ABSENT = TABLE_MAX_COLUMNS, MAX_NUMBER_LENGTH = 127 };

// One record, as libcsv hands it over.
typedef struct record {
    ARRAY(char) text;
    size_t starts[TABLE_MAX_COLUMNS];
    size_t count, used_count; // Fields, and fields up to the last one that is not empty.
    bool is_whole, lacks_memory;
} record;

// The lines on which each way of writing numbers was first seen; 0 if it was not.
typedef struct number_style {
    size_t point, comma;
    size_t doubtful_comma; // As in 1,234, where it may as well mark the thousands.
} number_style;

struct table_row {
    const table_reader *reader;
    const char *rest, *end;
    size_t line, next_line;
    char separator;
    record header, fields;
    bool may_be_misspelt[TABLE_MAX_COLUMNS]; // For each field of the header.
    size_t field_of[TABLE_MAX_COLUMNS];      // For each wanted column, or ABSENT.
    number_style *style;
};

// ---- Records ----

static void on_field(void *text, size_t size, void *context) {
    record *fields = context;
    if (size) fields->used_count = fields->count + 1;
    if (fields->count++ >= TABLE_MAX_COLUMNS) return;
    if (!array_reserve(&fields->text, size + 1)) {
        fields->lacks_memory = true;
        return;
    }
    char *copy = fields->text.items + fields->text.count;
    if (size) memcpy(copy, text, size);
    copy[size] = '\0';
    fields->starts[fields->count - 1] = fields->text.count;
    fields->text.count += size + 1;
}

static void on_record_end(int terminator, void *context) {
    (void)terminator;
    ((record *)context)->is_whole = true;
}

static const char *field_at(const record *fields, size_t index) {
    return index < fields->count && index < TABLE_MAX_COLUMNS
               ? fields->text.items + fields->starts[index]
               : "";
}

static size_t line_length(const char *text, const char *end) {
    const char *at = text;
    while (at < end && *at != '\n' && *at != '\r') at++;
    if (end - at >= 2 && at[0] == '\r' && at[1] == '\n') at++;
    return (size_t)(at - text) + (at < end);
}

// Takes lines up to `end` until they make a record. Feeding libcsv by lines is what numbers them.
static pt_status read_record(table_row *row, const char *end, pt_error *err) {
    record *fields = &row->fields;
    fields->text.count = fields->count = fields->used_count = 0;
    fields->is_whole = false;
    row->line = row->next_line;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)row->separator);
    csv_set_blk_size(&parser, 512);
    while (row->rest < end && !fields->is_whole && !csv_error(&parser)) {
        const size_t length = line_length(row->rest, end);
        csv_parse(&parser, row->rest, length, on_field, on_record_end, fields);
        row->rest += length;
        row->next_line++;
    }
    if (!csv_error(&parser)) csv_fini(&parser, on_field, on_record_end, fields);
    const int fault = csv_error(&parser);
    csv_free(&parser);
    if (fields->lacks_memory || fault == CSV_ENOMEM) return fail_no_memory(err);
    return fault ? fail_with(err, PT_BAD_ARGUMENT, "a quotation mark is out of place or unclosed")
                 : PT_OK;
}

// ---- The header ----

// Letter case and the blanks around a name do not count, and a space may stand for an underscore.
static bool names_column(const char *field, const char *name) {
    field += strspn(field, " ");
    for (; *name; field++, name++)
        if ((*field == ' ' ? '_' : *field | (isupper((unsigned char)*field) ? 0x20 : 0)) != *name)
            return false;
    return !field[strspn(field, " ")];
}

static size_t find_field(const record *fields, const char *name) {
    for (size_t field = 0; field < fields->used_count && field < ABSENT; field++)
        if (names_column(field_at(fields, field), name)) return field;
    return ABSENT;
}

// Returns the first required column that the record lacks, or NULL.
static const char *match_columns(table_row *row, uint32_t *matches) {
    const char *missing = NULL;
    *matches = 0;
    for (uint32_t i = 0; i < row->reader->column_count; i++) {
        const table_column *column = &row->reader->columns[i];
        const size_t field = find_field(&row->fields, column->name);
        row->field_of[i] = field;
        *matches += field != ABSENT;
        if (field == ABSENT && !column->optional && !missing) missing = column->name;
    }
    return missing;
}

// A longer list would leave no room for the file's name.
static pt_status fail_naming_columns(const table_reader *reader, pt_error *err) {
    enum { MOST_NAMED = 12 };
    for (uint32_t i = 0; i < reader->column_count && i < MOST_NAMED; i++)
        fail_more(err, "%s%s", i ? "," : " ", reader->columns[i].name);
    if (reader->column_count > MOST_NAMED) fail_more(err, ",...");
    return PT_BAD_ARGUMENT;
}

static pt_status fail_unknown_column(const table_reader *reader, const char *name, pt_error *err) {
    fail_with(err, PT_BAD_ARGUMENT, "unknown column \"%.60s\"; expected", name);
    return fail_naming_columns(reader, err);
}

static pt_status check_header(table_row *row, bool lacks_a_column, pt_error *err) {
    const table_reader *reader = row->reader;
    if (row->fields.used_count > TABLE_MAX_COLUMNS)
        return fail_with(err, PT_BAD_ARGUMENT, "more than %d columns", TABLE_MAX_COLUMNS);
    for (size_t field = 0; field < row->fields.used_count; field++) {
        const char *name = field_at(&row->fields, field);
        uint32_t i = 0;
        while (i < reader->column_count && !names_column(name, reader->columns[i].name)) i++;
        if (i < reader->column_count && row->field_of[i] != field)
            return fail_with(err, PT_BAD_ARGUMENT, "the column \"%s\" is there twice", name);
        if (i < reader->column_count || !*name || reader->ignores_other_columns) continue;
        if (!reader->ignores_remarks) return fail_unknown_column(reader, name, err);
        row->may_be_misspelt[field] = lacks_a_column;
    }
    row->header = row->fields;
    row->fields = (record){0};
    return PT_OK;
}

// Tries each line on its own with each separator, so that a title may hold anything.
static pt_status find_header(table_row *row, pt_error *err) {
    const char *start = row->rest, *nearest_missing = NULL;
    size_t nearest_line = 0;
    uint32_t most_matches = 0;
    for (size_t line = 1; line <= MAX_HEADER_LINE && start < row->end; line++) {
        const char *end = start + line_length(start, row->end);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            row->rest = start;
            row->next_line = line;
            row->separator = *separator;
            const pt_status status = read_record(row, end, err);
            if (status == PT_NO_MEMORY) return status;
            if (status) continue;
            uint32_t matches;
            const char *missing = match_columns(row, &matches);
            if (!missing) {
                const bool lacks_a_column = matches < row->reader->column_count;
                if (!check_header(row, lacks_a_column, err)) return PT_OK;
                return fail_at(err, PT_BAD_ARGUMENT, "line %zu", line);
            }
            if (matches <= most_matches) continue;
            most_matches = matches;
            nearest_missing = missing;
            nearest_line = line;
        }
        start = end;
    }
    if (nearest_missing)
        return fail_with(err, PT_BAD_ARGUMENT, "line %zu: the header has no column \"%s\"",
                         nearest_line, nearest_missing);
    fail_with(err, PT_BAD_ARGUMENT, "no header line; expected");
    return fail_naming_columns(row->reader, err);
}

// ---- Rows ----

static bool looks_like_number(const char *text) {
    return strpbrk(text, "0123456789") && !text[strspn(text, "0123456789+-.,eE")];
}

static pt_status visit_row(table_row *row, pt_error *err) {
    const record *fields = &row->fields;
    if (!fields->used_count) return PT_OK;
    if (fields->count < row->header.used_count || fields->used_count > row->header.count) {
        if (field_at(fields, 0)[0] == '#') return PT_OK; // A comment.
        return fail_with(err, PT_BAD_ARGUMENT, "%zu field%s, but the header has %zu", fields->count,
                         fields->count == 1 ? "" : "s", row->header.count);
    }
    for (size_t i = 0; i < row->header.used_count; i++)
        if (row->may_be_misspelt[i] && looks_like_number(field_at(fields, i)))
            return fail_unknown_column(row->reader, field_at(&row->header, i), err);
    return row->reader->visit(row, row->reader->context, err);
}

static pt_status check_number_style(const table_row *row, pt_error *err) {
    const number_style *style = row->style;
    const size_t comma = style->comma ? style->comma : style->doubtful_comma;
    if (style->point && comma)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "line %zu has a comma in a number and line %zu a point; save the numbers "
                         "without thousands separators",
                         comma, style->point);
    if (style->doubtful_comma && !style->comma && row->separator != ';')
        return fail_with(err, PT_BAD_ARGUMENT,
                         "line %zu: the comma in a number may mark decimals or thousands; write a "
                         "decimal point and no thousands separator",
                         comma);
    return PT_OK;
}

pt_status table_parse(const char *text, size_t size, const table_reader *reader, pt_error *err) {
    number_style style = {0};
    table_row row = {.reader = reader, .rest = text, .end = text + size, .style = &style};
    pt_status status = find_header(&row, err);
    while (!status && row.rest < row.end) {
        status = read_record(&row, row.end, err);
        if (!status) status = visit_row(&row, err);
        if (status) fail_at(err, status, "line %zu", row.line);
    }
    array_free(&row.header.text);
    array_free(&row.fields.text);
    return status ? status : check_number_style(&row, err);
}

pt_status table_read(const char *path, const table_reader *reader, pt_error *err) {
    file_contents file;
    pt_status status = file_read_text(path, reader->max_file_size, &file, err);
    if (status) return status;
    status = table_parse((const char *)file.bytes, file.size, reader, err);
    free(file.bytes);
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}

// ---- Fields ----

const char *table_text(const table_row *row, uint32_t column) {
    return field_at(&row->fields, row->field_of[column]);
}

static pt_status fail_field(const table_row *row, uint32_t column, const char *expected,
                            pt_error *err) {
    return fail_with(err, PT_BAD_ARGUMENT, "%s is \"%.60s\"; expected %s",
                     row->reader->columns[column].name, table_text(row, column), expected);
}

static bool may_mark_thousands(const char *number, const char *comma) {
    number += *number == '-' || *number == '+';
    return comma > number && comma - number <= 3 && *number != '0' &&
           strspn(comma + 1, "0123456789") == 3 && !comma[4];
}

pt_status table_number(const table_row *row, uint32_t column, double *out, pt_error *err) {
    const char *text = table_text(row, column), *comma = strchr(text, ',');
    size_t *first_seen = strchr(text, '.') ? &row->style->point : NULL;
    char with_point[MAX_NUMBER_LENGTH + 1];
    if (comma && strlen(text) <= MAX_NUMBER_LENGTH) {
        first_seen =
            may_mark_thousands(text, comma) ? &row->style->doubtful_comma : &row->style->comma;
        memcpy(with_point, text, strlen(text) + 1);
        with_point[comma - text] = '.';
        text = with_point;
    }
    if (!number_parse(text, out)) return fail_field(row, column, "a number", err);
    if (first_seen && !*first_seen) *first_seen = row->line;
    return PT_OK;
}

pt_status table_whole_number(const table_row *row, uint32_t column, uint64_t *out, pt_error *err) {
    const char *text = table_text(row, column), *point = strchr(text, '.');
    char digits[MAX_NUMBER_LENGTH + 1];
    // Data-frame libraries write 256 as 256.0 in a column that has empty cells.
    if (point && strcmp(point, ".0") == 0 && point - text <= MAX_NUMBER_LENGTH) {
        (void)snprintf(digits, sizeof digits, "%.*s", (int)(point - text), text);
        text = digits;
    }
    if (number_parse_whole(text, out)) return PT_OK;
    return fail_field(row, column, "a whole number", err);
}
