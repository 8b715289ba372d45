#include "bench/measure/statistics.h"

#include "bench/results/percentile.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void sort_ascending(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
}

double median_of(double *values, size_t count) {
    sort_ascending(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void summarize_times(double *ms, size_t count, summary_row *row) {
    sort_ascending(ms, count);
    double total = 0;
    for (size_t i = 0; i < count; i++) total += ms[i];
    row->mean_ms = total / (double)count;
    row->fps = 1000 / row->mean_ms;
    row->p50_ms = ms[percentile_index(count, 50)];
    row->p95_ms = ms[percentile_index(count, 95)];
    row->p99_ms = ms[percentile_index(count, 99)];
    row->max_ms = ms[count - 1];
}

double miss_chance_of(size_t comparison_count) {
    return 0.05 / (double)(comparison_count ? comparison_count : 1);
}

double strict_miss_chance(double miss_chance, uint32_t rounds) {
    const double strict = miss_chance / 5;
    return interval_rank(rounds, strict) ? strict : miss_chance;
}

uint32_t fewest_rounds_for(double miss_chance) {
    uint32_t rounds = 1;
    while (!interval_rank(rounds, miss_chance)) rounds++;
    return rounds;
}

// The number of values below the median is binomial. Its terms underflow unless kept as logarithms.
uint32_t interval_rank(uint32_t count, double miss_chance) {
    double log_term = count * log(0.5), tail = exp(log_term);
    uint32_t rank = 0;
    while (2 * tail <= miss_chance) {
        log_term += log((double)(count - rank) / (rank + 1));
        tail += exp(log_term);
        rank++;
    }
    return rank;
}

ratio_estimate estimate_ratio(double *log_ratios, uint32_t count, double miss_chance) {
    const double ratio = exp(median_of(log_ratios, count));
    const uint32_t rank = interval_rank(count, miss_chance);
    if (!rank) return (ratio_estimate){ratio, NAN, NAN};
    return (ratio_estimate){ratio, exp(log_ratios[rank - 1]), exp(log_ratios[count - rank])};
}
