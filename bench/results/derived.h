// Columns that follow from a run's other tables and from run.json. They are filled in when rows are
// saved, and when files that lack them are read.
#pragma once

#include "bench/results/results.h"

// Fills typical_ms and the slowest frame from the frame rows, and `picture` from the comparisons.
// `out` has a row for each summary row of `run`, and may be those rows.
pt_status derive_summaries(const results *run, summary_row *out, pt_error *err);

// Copies run.json's values into the STAMP columns and conditions of the rows from `first` on.
pt_status stamp_rows(results *run, result_table table, size_t first, pt_error *err);
