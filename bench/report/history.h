// A site's tables of all its runs: times, speed-ups and overall speed-ups.
#pragma once

#include "bench/results/results.h"
#include "scenes/base/files.h"

enum { HISTORY_TABLES = 1 << TABLE_SUMMARY | 1 << TABLE_COMPARE | 1 << TABLE_OVERALL };

// Starts zeroed.
typedef struct site_history {
    results rows;
    file_contents texts[TABLE_COUNT]; // As read; NULL if there was no file.
    size_t stored[TABLE_COUNT];       // Rows that came from those.
} site_history;

pt_status history_read(const char *site_path, site_history *out, pt_error *err);
void history_free(site_history *history);

bool history_has_run(site_history *history, result_table table, const char *run_id);

// Adds the run's rows to each table that lacks the run.
pt_status history_add_run(site_history *history, const results *run, pt_error *err);

// Keeps every cell of the old lines, also in columns that this version does not know, and fills the
// empty ones whose values have been found. history.csv is written last.
pt_status history_write(const site_history *history, const char *site_path, pt_error *err);
