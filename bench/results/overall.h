// overall.csv: each contender's speed-up over all scenes, worked out from compare.csv alone.
#pragma once

#include "bench/results/results.h"

// A variant and the same source compiled again. Their gap shows what code placement alone does.
#define ORIGINAL_VARIANT "nested"
#define TWIN_VARIANT "nested-twin"

// Ends the name of a renderer that ran in the other build of `compare --against`.
#define OTHER_BUILD_SUFFIX "@other"

// Adds to `out`, which is not `run`, a row for each contender and setting of the run's comparisons.
// The threshold of the verdicts is the one in run.json.
pt_status overall_add_rows(const results *run, results *out, pt_error *err);

// Gives a run that was read without overall rows, as an incomplete or an old one is, those rows.
pt_status overall_fill_in(results *run, pt_error *err);

bool renderer_is_of_other_build(const char *renderer);
