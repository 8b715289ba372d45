// The slowest frame of a run, and the command that draws it again.
#pragma once

#include "bench/results/results.h"

#include <stdio.h>

// Slowest by its median over the rounds, so that a stall of the machine does not decide.
pt_status print_slowest_frame(FILE *out, const results *run, pt_error *err);
