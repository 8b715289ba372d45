// Rows in memory: of one scene, of a run, or of a history of runs.
#pragma once

#include "bench/results/rows.h"
#include "scenes/base/arena.h"

#include <jansson.h>

typedef struct row_list {
    void *rows;
    size_t count, capacity;
} row_list;

// Starts zeroed. Rows with equal configurations point to the same result_config.
typedef struct results {
    row_list tables[TABLE_COUNT];
    json_t *run;        // run.json, or NULL.
    const char *folder; // Where they were read from, or NULL.
    size_t config_count;
    arena storage;         // Owns what the rows point to.
    void *texts, *configs; // Search trees over it.
} results;

// Copies `row`, which has the table's row type, with its configuration and strings.
pt_status results_add(results *all, result_table table, const void *row, pt_error *err);

// Copies every row of `from`.
pt_status results_append(results *all, const results *from, pt_error *err);

// A copy that lives as long as `all`; equal texts share one. NULL if memory runs out.
const char *results_keep_text(results *all, const char *text);

// Numbers the configurations of one `results` from 0, in order of first use.
size_t results_config_number(const result_config *config);

bool results_have_scene(const results *all, const char *scene_name);

void *results_row(const results *all, result_table table, size_t index);

void results_free(results *all); // Leaves it empty and ready for use.

static inline size_t results_count(const results *all, result_table table) {
    return all->tables[table].count;
}
static inline const frame_row *results_frames(const results *all) {
    return all->tables[TABLE_FRAMES].rows;
}
static inline const summary_row *results_summary(const results *all) {
    return all->tables[TABLE_SUMMARY].rows;
}
static inline const compare_row *results_compare(const results *all) {
    return all->tables[TABLE_COMPARE].rows;
}
static inline const overall_row *results_overall(const results *all) {
    return all->tables[TABLE_OVERALL].rows;
}
static inline const verify_row *results_verify(const results *all) {
    return all->tables[TABLE_VERIFY].rows;
}
static inline const breakdown_row *results_breakdown(const results *all) {
    return all->tables[TABLE_BREAKDOWN].rows;
}
