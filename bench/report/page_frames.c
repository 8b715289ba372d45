// Reduces frames.csv to a bounded number of points for each configuration.
#include "bench/report/page_data.h"
#include "bench/results/frame_times.h"
#include "bench/results/percentile.h"

enum { MAX_PATH_POINTS = 128 };

static const unsigned percents[] = {0,  1,  5,  10, 15, 20, 25, 30, 40, 50,
                                    60, 70, 75, 80, 85, 90, 95, 99, 100};
enum { PERCENT_COUNT = sizeof percents / sizeof *percents };

static json_t *nearest_rank_percentiles(frame_times all) {
    frame_times_sort_by_ms(all);
    json_t *times = json_array();
    for (size_t i = 0; i < PERCENT_COUNT; i++)
        json_push(&times, json_real(all.items[percentile_index(all.count, percents[i])].ms));
    return times;
}

// A long path keeps the slowest frame of each stretch, so that no spike is lost.
static json_t *describe_config(size_t config, frame_times all) {
    json_t *percentiles = nearest_rank_percentiles(all);
    const frame_times path = frame_times_medians(all);
    const size_t stretch = (path.count + MAX_PATH_POINTS - 1) / MAX_PATH_POINTS;
    json_t *frames = json_array(), *times = json_array();
    const bool counts_up = stretch == 1 && path.items[path.count - 1].frame == path.count - 1;
    for (size_t first = 0; first < path.count; first += stretch) {
        const frame_time *slowest = &path.items[first];
        for (size_t i = first; i < first + stretch && i < path.count; i++)
            if (path.items[i].ms > slowest->ms) slowest = &path.items[i];
        if (!counts_up) json_push(&frames, json_integer(slowest->frame));
        json_push(&times, json_real(slowest->ms));
    }
    return json_pack("{s:I, s:o, s:o, s:o}", "config", (json_int_t)config, "path_frames", frames,
                     "path", times, "percentiles", percentiles);
}

json_t *page_frame_times(const results *run) {
    frame_time_groups groups;
    json_t *series = frame_times_group(run, &groups, NULL) ? NULL : json_array();
    for (size_t config = 0; series && config < run->config_count; config++) {
        const frame_times all = frame_times_of(&groups, config);
        if (all.count) json_push(&series, describe_config(config, all));
    }
    frame_times_free(&groups);
    json_t *levels = json_array();
    for (size_t i = 0; i < PERCENT_COUNT; i++) json_push(&levels, json_integer(percents[i]));
    return json_pack("{s:o, s:o}", "percents", levels, "series", series);
}
