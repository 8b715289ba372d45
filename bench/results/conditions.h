// The options that change the timed work, but are the same for all rows of a run. With a row's
// configuration, its frames and its scene's hash, they say all that was timed.
#pragma once

#include "bench/results/config.h"

#include <jansson.h>

// Each is NO_VALUE if it is not known.
typedef struct run_conditions {
    int bind; // A pt_binding.
    int64_t max_depth, max_bounces;
    int default_tile; // 1 if the tile was left to the program, else 0.
} run_conditions;

run_conditions conditions_of_run(const json_t *run);

static inline bool conditions_are_known(const run_conditions *of) { return of->bind != NO_VALUE; }

// What is not known differs from nothing.
static inline bool condition_differs(int64_t a, int64_t b) {
    return a != b && a != NO_VALUE && b != NO_VALUE;
}

// The binding and limits that are not the default, each after `separator`: ", bind none".
config_label conditions_describe(const run_conditions *of, const char *separator);
