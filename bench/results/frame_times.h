// The rows of frames.csv, grouped by configuration.
#pragma once

#include "bench/results/results.h"

typedef struct frame_time {
    uint32_t frame;
    double ms;
} frame_time;

typedef struct frame_times {
    frame_time *items;
    size_t count;
} frame_times;

typedef struct frame_time_groups {
    frame_time *items;
    size_t *ends; // Of each configuration's items, by its number.
} frame_time_groups;

// Free `out` after a failure too.
pt_status frame_times_group(const results *run, frame_time_groups *out, pt_error *err);
void frame_times_free(frame_time_groups *groups);

static inline frame_times frame_times_of(const frame_time_groups *groups, size_t config_number) {
    const size_t first = config_number ? groups->ends[config_number - 1] : 0;
    return (frame_times){groups->items + first, groups->ends[config_number] - first};
}

void frame_times_sort_by_ms(frame_times times);

// Each frame's median over the rounds, in the order of the path. Overwrites `times`.
frame_times frame_times_medians(frame_times times);

// The typical time: the mean of those medians. NAN if there are none.
double frame_times_mean(frame_times medians);
