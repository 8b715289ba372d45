// Reads CSV as spreadsheets and editors save it: UTF-8 or UTF-16, any line ending, commas,
// semicolons or tabs, decimal commas, a header in any letter case, blanks around fields, empty
// rows, and titles or comments above the header. The locale plays no part.
#pragma once

#include <portaltile.h>

enum { TABLE_MAX_COLUMNS = 256 };

typedef struct table_column {
    const char *name;
    bool optional;
} table_column;

typedef struct table_row table_row;

typedef struct table_reader {
    // The columns wanted, in any order. The header is the first line that has the required ones.
    const table_column *columns;
    uint32_t column_count;
    bool ignores_other_columns; // Otherwise a column that is not listed is an error.
    // A column that is not listed may hold remarks, but no numbers while an optional column is
    // absent: it could be that one misspelt.
    bool ignores_remarks;
    size_t max_file_size;
    // Called for each row that is not empty. A failure ends the reading, and its message gets the
    // line number in front.
    pt_status (*visit)(const table_row *row, void *context, pt_error *err);
    void *context;
} table_reader;

// Messages start with the path.
pt_status table_read(const char *path, const table_reader *reader, pt_error *err);
// The same for UTF-8 in memory. Messages start with the line.
pt_status table_parse(const char *text, size_t size, const table_reader *reader, pt_error *err);

// `column` is an index into table_reader.columns. The text lasts until `visit` returns, and is ""
// for an optional column that the file lacks.
const char *table_text(const table_row *row, uint32_t column);

// These refuse an empty field. Messages name the column and the text.
pt_status table_number(const table_row *row, uint32_t column, double *out, pt_error *err);
pt_status table_whole_number(const table_row *row, uint32_t column, uint64_t *out, pt_error *err);
