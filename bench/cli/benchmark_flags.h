// The --benchmark_* flags of `run`.
#pragma once

#include "bench/cli/options.h"

// Google Benchmark is started once per scene and does not choose the rounds, so the flags for its
// output file and for durations are carried out here. It gets the others.
typedef struct benchmark_flags {
    const char *out_path;
    double seconds_each, warm_up_seconds;
    uint32_t rounds;
    bool only_lists, shows_only_aggregates;
    bool shown;       // Its reporter replaces our table,
    bool owns_stdout; // and prints JSON or CSV, which nothing else may interrupt.
} benchmark_flags;

// Reads them and starts Google Benchmark.
pt_status benchmark_flags_apply(options *chosen, benchmark_flags *out, pt_error *err);
