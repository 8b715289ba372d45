// Packs a history of times and speed-ups into a few bytes a point.
//
// A series is a text such as "-8240:64.5ce1f00d,31,,w,-12", with a field for each run of its
// machine. The field is empty if the run lacks the row, and "w" if its picture was wrong. Otherwise
// it is the change in TREND_STEPS * log(value). A speed-up is followed by its verdict's first two
// letters. A time is followed by what was drawn, whenever that changes: a colon, the number of
// frames, a point, a hash of the scene, "m" if the time is a mean, and each condition that is not
// the default, after a semicolon.
#include "bench/report/page_data.h"
#include "bench/report/standings.h"
#include "bench/results/overall.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TREND_STEPS = 10000 };

typedef struct trend_point {
    const result_config *config;
    const char *baseline;     // "" for a time.
    const summary_row *timed; // Gives the run and the machine.
    double value;
    int verdict;  // NO_VALUE for a time, unless it is wrong.
    uint32_t run; // Among its machine's.
} trend_point;

typedef struct point_list {
    trend_point *items;
    size_t count;
} point_list;

// Equal texts share their address, which spares most comparisons.
static int compare_texts(const char *a, const char *b) { return a == b ? 0 : strcmp(a, b); }

static int compare_configs(const trend_point *a, const trend_point *b) {
    const size_t first = results_config_number(a->config),
                 second = results_config_number(b->config);
    return (first > second) - (first < second);
}

// A key without a configuration matches any row of its run.
static int compare_ids(const void *left, const void *right) {
    const trend_point *a = left, *b = right;
    const int order = compare_texts(a->timed->run_id, b->timed->run_id);
    return order || !a->config ? order : compare_configs(a, b);
}

static int compare_runs(const void *left, const void *right) {
    const summary_row *a = ((const trend_point *)left)->timed;
    const summary_row *b = ((const trend_point *)right)->timed;
    int order = compare_texts(a->machine, b->machine);
    if (!order) order = compare_texts(a->date, b->date);
    return order ? order : compare_texts(a->run_id, b->run_id);
}

static int compare_series(const trend_point *a, const trend_point *b) {
    const int order = compare_configs(a, b);
    return order ? order : compare_texts(a->baseline, b->baseline);
}

static int compare_points(const void *left, const void *right) {
    const trend_point *a = left, *b = right;
    const int order = compare_series(a, b);
    return order ? order : (a->run > b->run) - (a->run < b->run);
}

// ---- Collecting ----

// The first `time_count` points are times, sorted by compare_ids. There is room for one more.
static void add_speedup(point_list *points, size_t time_count, const char *run_id,
                        trend_point point) {
    const trend_point key = {.config = *point.config->scene ? point.config : NULL,
                             .timed = &(summary_row){.run_id = run_id}};
    trend_point *time = bsearch(&key, points->items, time_count, sizeof key, compare_ids);
    if (!time) return;
    // A history of the first release does not say so in its own rows.
    if (key.config && point.verdict == VERDICT_WRONG) time->verdict = VERDICT_WRONG;
    point.timed = time->timed;
    if (point.value > 0 && point.config->renderer != point.baseline &&
        !renderer_measures_noise(point.config->renderer))
        points->items[points->count++] = point;
}

static bool collect_points(const results *history, point_list *points) {
    points->items =
        calloc(results_count(history, TABLE_SUMMARY) + results_count(history, TABLE_COMPARE) +
                   results_count(history, TABLE_OVERALL) + 1,
               sizeof *points->items);
    if (!points->items) return false;
    for (size_t i = 0; i < results_count(history, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(history)[i];
        // The other build of a comparison is another one each time.
        if (!(summary_ms(row) > 0) || renderer_is_of_other_build(row->config->renderer)) continue;
        const int mark = row->picture == PICTURE_WRONG ? VERDICT_WRONG : NO_VALUE;
        points->items[points->count++] =
            (trend_point){row->config, "", row, summary_ms(row), mark, 0};
    }
    const size_t times = points->count;
    qsort(points->items, times, sizeof *points->items, compare_ids);
    for (size_t i = 0; i < results_count(history, TABLE_COMPARE); i++) {
        const compare_row *row = &results_compare(history)[i];
        add_speedup(points, times, row->run_id,
                    (trend_point){row->config, row->baseline, NULL, row->speedup, row->verdict, 0});
    }
    for (size_t i = 0; i < results_count(history, TABLE_OVERALL); i++) {
        const overall_row *row = &results_overall(history)[i];
        add_speedup(points, times, row->run_id,
                    (trend_point){row->config, row->baseline, NULL, row->speedup, row->verdict, 0});
    }
    return true;
}

// ---- Packing ----

// Each run's id, date, commit and number of wrong rows.
static json_t *number_runs(trend_point *points, size_t count) {
    json_t *runs = json_array();
    uint32_t run = 0;
    for (size_t first = 0, end = 0; first < count; first = end, run++) {
        int wrong = 0;
        for (; end < count && !compare_runs(&points[first], &points[end]); end++) {
            points[end].run = run;
            wrong += points[end].verdict == VERDICT_WRONG && !*points[end].baseline;
        }
        const summary_row *row = points[first].timed;
        json_push(&runs, json_pack("[s, s, s, i]", row->run_id, row->date, row->commit, wrong));
    }
    return runs;
}

typedef struct work_label {
    char text[sizeof(config_label) + 64];
} work_label;

// Where a row's limits are not known, its cutoffs still tell that they were lowered.
static work_label describe_work(const summary_row *row) {
    const pt_size size = row->config->tile;
    char tile[32] = "";
    if (row->conditions.default_tile == 0 && size.width)
        snprintf(tile, sizeof tile, ";tile %u×%u", size.width, size.height);
    work_label work;
    snprintf(work.text, sizeof work.text, ":%u.%" PRIx32 "%s%s%s", row->frames,
             (uint32_t)row->scene_hash + (row->counters.cutoffs > 0),
             row->typical_ms > 0 ? "" : "m", tile, conditions_describe(&row->conditions, ";").text);
    return work;
}

static json_t *pack_series(const trend_point *points, size_t count) {
    char *text = NULL;
    size_t size = 0, run = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    long level = 0;
    work_label last_work = {""};
    for (const trend_point *point = points; point < points + count; point++) {
        if (point > points && point->run == run) continue; // The same run was given twice.
        for (; run < point->run; run++) fputc(',', out);
        if (point->verdict == VERDICT_WRONG) {
            fputc('w', out);
            continue;
        }
        const long next = lround(TREND_STEPS * log(point->value));
        fprintf(out, "%ld%.2s", next - level, name_of(&verdict_names, point->verdict));
        level = next;
        if (*point->baseline) continue;
        const work_label work = describe_work(point->timed);
        if (strcmp(work.text, last_work.text) != 0) fputs(work.text, out);
        last_work = work;
    }
    const json_int_t config = (json_int_t)results_config_number(points->config);
    json_t *series = fclose(out) ? NULL : json_pack("[I, s, s]", config, points->baseline, text);
    free(text);
    return series;
}

static json_t *describe_machine(trend_point *points, size_t count) {
    json_t *runs = number_runs(points, count), *series = json_array();
    qsort(points, count, sizeof *points, compare_points);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_series(&points[first], &points[end])) end++;
        json_push(&series, pack_series(points + first, end - first));
    }
    return json_pack("{s:s, s:o, s:o}", "name", points->timed->machine, "runs", runs, "series",
                     series);
}

json_t *page_trends(const results *history) {
    point_list list = {0};
    if (!collect_points(history, &list)) return NULL;
    trend_point *points = list.items;
    qsort(points, list.count, sizeof *points, compare_runs);
    json_t *machines = json_array();
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        while (end < list.count && points[end].timed->machine == points[first].timed->machine)
            end++;
        json_push(&machines, describe_machine(points + first, end - first));
    }
    free(points);
    return json_pack("{s:i, s:o, s:o}", "steps", TREND_STEPS, "configs", page_configs(history),
                     "machines", machines);
}
