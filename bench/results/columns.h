// The columns of each result file. Writing, reading, `diff` and the page all follow these lists.
#pragma once

#include "bench/results/rows.h"

typedef enum column_kind {
    COLUMN_TEXT,    // const char *
    COLUMN_NAME,    // An int that a name_list spells, or NO_VALUE.
    COLUMN_INDEX,   // uint32_t
    COLUMN_EXTENT,  // uint32_t, empty if 0.
    COLUMN_COUNT,   // int64_t, or NO_VALUE.
    COLUMN_COUNTER, // uint64_t in a summary_row, empty unless it has counters.
    COLUMN_REAL,    // double, empty unless finite.
    COLUMN_HASH,    // uint64_t, empty if 0.
} column_kind;

// Whether a text column takes the value that run.json has under its name.
typedef enum column_stamp { STAMP_NEVER, STAMP_IF_EMPTY, STAMP_ALWAYS } column_stamp;

typedef struct column {
    const char *name;
    size_t offset;
    const name_list *names;
    column_kind kind;
    column_stamp stamp;
    bool in_config; // The offset is into the row's result_config.
    bool optional;  // A file may lack it, as files lack the columns of later formats.
} column;

enum { MAX_COLUMNS = 64 };

typedef struct table_layout {
    const char *name, *file;
    size_t row_size;
    const column *columns;
    uint32_t column_count;
} table_layout;

extern const table_layout table_layouts[TABLE_COUNT];

static inline const void *column_field(const column *of, const void *row) {
    return (const char *)(of->in_config ? row_config(row) : row) + of->offset;
}

typedef struct cell_buffer {
    char text[32];
} cell_buffer;

// The cell before any quoting; "" if it is empty. The text may lie in `buffer`.
const char *column_text(const column *of, const void *row, cell_buffer *buffer);

// The value of a COLUMN_COUNTER.
static inline uint64_t column_counter(const column *of, const summary_row *row) {
    return *(const uint64_t *)column_field(of, row);
}

static inline uint64_t column_counter_bit(const column *of) {
    return UINT64_C(1) << (of->offset - offsetof(summary_row, counters)) / sizeof(uint64_t);
}

static inline bool column_has_counter(const column *of, const summary_row *row) {
    return row->has_counters && !(row->missing_counters & column_counter_bit(of));
}

#define HASH_PREFIX "xxh3:"
