#include "bench/results/frame_times.h"

#include "scenes/base/failure.h"

#include <math.h>
#include <stdlib.h>

static bool is_timed(const frame_row *row) { return isfinite(row->ms); }

// A counting sort.
pt_status frame_times_group(const results *run, frame_time_groups *out, pt_error *err) {
    const frame_row *rows = results_frames(run);
    const size_t count = results_count(run, TABLE_FRAMES);
    frame_time *items = calloc(count + 1, sizeof *items);
    size_t *ends = calloc(run->config_count + 1, sizeof *ends);
    *out = (frame_time_groups){items, ends};
    if (!items || !ends) return fail_no_memory(err);
    for (size_t i = 0; i < count; i++)
        ends[results_config_number(rows[i].config) + 1] += is_timed(&rows[i]);
    for (size_t i = 0; i < run->config_count; i++) ends[i + 1] += ends[i];
    for (size_t i = 0; i < count; i++) {
        if (is_timed(&rows[i]))
            items[ends[results_config_number(rows[i].config)]++] =
                (frame_time){rows[i].frame, rows[i].ms};
    }
    return PT_OK;
}

void frame_times_free(frame_time_groups *groups) {
    free(groups->items);
    free(groups->ends);
    *groups = (frame_time_groups){0};
}

static int compare_ms(const void *left, const void *right) {
    const frame_time *a = left, *b = right;
    return (a->ms > b->ms) - (a->ms < b->ms);
}

static int compare_frames(const void *left, const void *right) {
    const frame_time *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : compare_ms(a, b);
}

void frame_times_sort_by_ms(frame_times times) {
    qsort(times.items, times.count, sizeof *times.items, compare_ms);
}

frame_times frame_times_medians(frame_times times) {
    frame_time *items = times.items;
    qsort(items, times.count, sizeof *items, compare_frames);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < times.count; first = end) {
        while (end < times.count && items[end].frame == items[first].frame) end++;
        const double median = (items[(first + end - 1) / 2].ms + items[(first + end) / 2].ms) / 2;
        items[kept++] = (frame_time){items[first].frame, median};
    }
    return (frame_times){items, kept};
}

double frame_times_mean(frame_times medians) {
    double total = 0;
    for (size_t i = 0; i < medians.count; i++) total += medians.items[i].ms;
    return medians.count ? total / (double)medians.count : (double)NAN;
}
