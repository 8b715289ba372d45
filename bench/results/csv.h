// Result rows as CSV.
#pragma once

#include "bench/results/columns.h"
#include "bench/results/results.h"

#include <stdio.h>

#define CSV_LINE_END "\r\n"
#define MAX_CSV_BYTES ((size_t)1 << 32)

// These write no line end, and leave errors to the stream.
void csv_write_header(FILE *out, result_table table);
void csv_write_cell(FILE *out, const column *of, const void *row);

// Whole lines, of the rows from `first` on.
void csv_write_rows(FILE *out, const results *all, result_table table, size_t first);

// Whether the file starts with just the line that csv_write_header gives.
bool csv_file_has_our_header(const char *path, result_table table);

// Replaces the file atomically.
pt_status csv_write_file(const char *path, const results *all, result_table table, pt_error *err);

typedef enum other_columns { OTHER_COLUMNS_IGNORED, OTHER_COLUMNS_REFUSED } other_columns;

// Adds the rows of UTF-8 text in memory. Messages start with the line.
pt_status csv_parse_rows(const char *text, size_t size, result_table table, other_columns others,
                         results *all, pt_error *err);

// The same from disk, ignoring other columns. Messages start with the path.
pt_status csv_read_file(const char *path, result_table table, results *all, pt_error *err);
