// The data that the page's scripts draw. Each function returns NULL if memory runs out.
#pragma once

#include "bench/results/results.h"
#include "bench/results/text.h"

// {"columns": [...], "rows": [[...], ...]}. A row starts with the number of its configuration.
json_t *page_table(const results *run, result_table table);

json_t *page_counter_names(void);

// A table of the same form, with a row for each configuration in the order of their numbers.
json_t *page_configs(const results *run);

// For each configuration, its time along the path and its percentiles.
json_t *page_frame_times(const results *run);

// For each configuration, the mean worker's traversal, fill and waiting, and all workers' shares.
json_t *page_breakdowns(const results *run);

// For each machine, its runs and each configuration's times and speed-ups over them.
json_t *page_trends(const results *history);

json_t *json_from_real(double value); // null unless it is finite.
