// What `compare` concludes beyond its tables: how two builds differ, and whether --require is met.
#pragma once

#include "bench/cli/options.h"
#include "bench/results/results.h"

#include <stdio.h>

// Names the build of --against, and gives the totals of the counters that differ from it.
pt_status print_build_differences(FILE *out, const results *run, pt_error *err);

// Only the variants that the user named count, so no peer and no twin that `compare` added.
bool requirement_covers(const options *chosen, const char *renderer);

// Tells of each overall verdict that falls short of --require. Without a verdict it is not met.
bool requirement_is_met(const options *chosen, const results *run);
