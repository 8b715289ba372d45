// From times to summaries and intervals. docs/method.md gives the reasons.
#pragma once

#include "bench/results/rows.h"
#include "bench/results/verdict.h"

double median_of(double *values, size_t count); // Sorts them.

// Fills the row's mean, percentiles and fps from at least one time. Sorts them.
void summarize_times(double *ms, size_t count, summary_row *row);

// The chance that one interval may miss, if all of a run's are to hold together 95 times in 100.
double miss_chance_of(size_t comparison_count);

// For two builds, which are compared at every commit: a fifth of that, if the rounds allow it.
double strict_miss_chance(double miss_chance, uint32_t rounds);

// Fewer rounds than this give no interval.
uint32_t fewest_rounds_for(double miss_chance);

// The largest k for which the k-th smallest and the k-th largest of `count` values enclose their
// distribution's median often enough. 0 if there is none.
uint32_t interval_rank(uint32_t count, double miss_chance);

// From one logarithm of a ratio per round. Sorts them.
ratio_estimate estimate_ratio(double *log_ratios, uint32_t count, double miss_chance);
