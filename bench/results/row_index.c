#include "bench/results/row_index.h"

#include "scenes/base/failure.h"

#include <stdlib.h>

static int compare_rows(const void *left, const void *right, void *parts) {
    const void *a = *(const void *const *)left, *b = *(const void *const *)right;
    const int order = config_compare(row_config(a), row_config(b), *(const unsigned *)parts);
    return order ? order : (a > b) - (a < b);
}

pt_status row_index_create(const results *all, result_table table, unsigned parts, row_index *out,
                           pt_error *err) {
    const size_t count = results_count(all, table);
    *out = (row_index){.rows = calloc(count + 1, sizeof *out->rows), .parts = parts};
    if (!out->rows) return fail_no_memory(err);
    out->count = count;
    for (size_t i = 0; i < count; i++) out->rows[i] = results_row(all, table, i);
    qsort_r(out->rows, count, sizeof *out->rows, compare_rows, &parts);
    return PT_OK;
}

void row_index_free(row_index *index) {
    free(index->rows);
    *index = (row_index){0};
}

// How many rows compare with the key as less than `limit`.
static size_t count_below(const row_index *index, const result_config *key, int limit) {
    size_t low = 0, high = index->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (config_compare(row_config(index->rows[middle]), key, index->parts) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

row_group row_index_find(const row_index *index, const result_config *key) {
    const size_t first = count_below(index, key, 0);
    return (row_group){index->rows + first, count_below(index, key, 1) - first};
}

const void *row_index_first(const row_index *index, const result_config *key) {
    const row_group group = row_index_find(index, key);
    return group.count ? group.rows[0] : NULL;
}
