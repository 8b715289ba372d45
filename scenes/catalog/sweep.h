// Parameters whose values are ranges or lists: side=4..64, details=10/100.
#pragma once

#include <portaltile.h>

// `swept` is the first parameter that takes a range or a list, as it was typed, or NULL.
typedef pt_status sweep_visitor(const char *settings, const char *swept, void *context,
                                pt_error *err);

// `settings` is "key=value,...". Visits it with each combination of values in place, the first
// swept parameter changing fastest. Without one there is one visit. A failure ends the sweep.
pt_status sweep_expand(const char *settings, sweep_visitor *visit, void *context, pt_error *err);
