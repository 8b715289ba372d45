// What the text of each option means.
#pragma once

#include "bench/cli/options.h"

// Reads chosen->texts[id] into its field. Messages do not name the option.
pt_status interpret_value(options *chosen, option_id id, bool as_list, pt_error *err);

pt_status parse_count(const char *text, uint32_t min, uint32_t max, uint32_t *out, pt_error *err);

// Above 0, with or without an "s".
pt_status parse_seconds(const char *text, double *out, pt_error *err);
