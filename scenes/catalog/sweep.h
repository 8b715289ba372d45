// Generator arguments whose values are ranges or lists: grid:side=4..64, clutter:details=10/100.
#pragma once

#include "scenes/generators/generators.h"

enum { SWEEP_NONE = GENERATOR_MAX_PARAMETERS };

// `parameter` is the index of the first one that takes a range or a list, or SWEEP_NONE.
typedef pt_status sweep_visitor(const generator_request *request, uint32_t parameter, void *context,
                                pt_error *err);

// Visits each combination of values, with the first swept parameter changing fastest. A plain
// argument is one visit. A failure ends the sweep.
pt_status sweep_expand(const char *argument, sweep_visitor *visit, void *context, pt_error *err);
