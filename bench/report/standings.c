#include "bench/report/standings.h"

#include "bench/results/columns.h"
#include "scenes/base/failure.h"

#include <string.h>

bool renderer_measures_noise(const char *renderer) {
    const char *last_word = strrchr(renderer, '-');
    return strchr(renderer, '#') || (last_word && strcmp(last_word, "-twin") == 0);
}

bool renderer_drew_wrong(const results *run, const result_config *config) {
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(run)[i];
        if (row->picture == PICTURE_WRONG &&
            !config_compare(row->config, config, CONFIG_RENDERER | CONFIG_DRAW))
            return true;
    }
    return false;
}

static double work_done(const summary_row *row, work_kind kind) {
    const uint64_t work[WORK_KIND_COUNT] = {
        [WORK_POLYGONS_DRAWN] = row->counters.polygons_drawn,
        [WORK_DEPTH_TESTS] = row->counters.pixels_depth_tested,
        [WORK_PIXELS_WRITTEN] = row->counters.pixels_written,
        [WORK_POLYGON_CLIPS] = row->counters.polygon_clips,
        [WORK_CELL_VISITS] = row->counters.cell_visits,
        [WORK_FRUSTUM_TESTS] = row->counters.frustum_tests,
    };
    return (double)work[kind];
}

const void *find_baseline_row(const row_index *index, const compare_row *row) {
    result_config baseline = *row->config;
    baseline.renderer = row->baseline;
    return row_index_first(index, &baseline);
}

unsigned varying_setting_parts(const results *run) {
    const result_config *first = NULL;
    unsigned parts = 0;
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const result_config *config = results_summary(run)[i].config;
        if (config_is_peer(config)) continue;
        if (!first) first = config;
        for (unsigned part = 1; part < CONFIG_ALL; part <<= 1)
            if (config_compare(first, config, part & CONFIG_SETTING)) parts |= part;
    }
    return parts;
}

static bool counters_differ(const summary_row *a, const summary_row *b) {
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    for (const column *at = layout->columns; at < layout->columns + layout->column_count; at++) {
        if (at->kind == COLUMN_COUNTER && column_has_counter(at, a) && column_has_counter(at, b) &&
            column_counter(at, a) != column_counter(at, b))
            return true;
    }
    return false;
}

static void count_scene(standing *into, const compare_row *row, const row_index *summaries) {
    into->row_count++;
    into->verdicts[row->verdict == NO_VALUE ? VERDICT_UNCLEAR : row->verdict]++;
    const summary_row *own = row_index_first(summaries, row->config);
    const summary_row *other = find_baseline_row(summaries, row);
    if (own) geometric_mean_add(&into->ms, summary_ms(own));
    if (!own || !other || own == other) return;
    into->counters_differ |= counters_differ(own, other);
    into->portals_drawn += (double)own->counters.portals_drawn / fmax(own->frames, 1);
    into->baseline_portals_drawn += (double)other->counters.portals_drawn / fmax(other->frames, 1);
    for (work_kind kind = 0; kind < WORK_KIND_COUNT; kind++) {
        if (work_done(other, kind) > 0)
            geometric_mean_add(&into->work[kind], work_done(own, kind) / work_done(other, kind));
    }
}

static int compare_standings(const void *left, const void *right) {
    const standing *a = left, *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    const double first = geometric_mean_value(a->ms), second = geometric_mean_value(b->ms);
    if (first != second) return (first > second) - (first < second);
    return (a->overall > b->overall) - (a->overall < b->overall);
}

static bool is_noise_row(const overall_row *row) {
    return row->config->renderer != row->baseline && renderer_measures_noise(row->config->renderer);
}

pt_status standings_of(const results *run, standing_list *out, pt_error *err) {
    *out = (standing_list){0};
    if (!results_count(run, TABLE_OVERALL)) return PT_OK;
    const overall_row *rows = results_overall(run), *end = rows + results_count(run, TABLE_OVERALL);
    bool has_rivals = false;
    for (const overall_row *row = rows; row < end; row++)
        has_rivals |= !config_is_peer(row->config) && !is_noise_row(row) &&
                      row->config->renderer != row->baseline;

    row_index summaries = {0}, scenes = {0}, settings = {0};
    pt_status status = row_index_create(run, TABLE_SUMMARY, CONFIG_ALL, &summaries, err);
    if (!status)
        status = row_index_create(run, TABLE_COMPARE, CONFIG_ALL & ~CONFIG_SCENE, &scenes, err);
    if (!status)
        status = row_index_create(run, TABLE_OVERALL, CONFIG_SETTING | CONFIG_DRAW, &settings, err);
    for (const overall_row *row = rows; !status && row < end; row++) {
        if (config_is_peer(row->config) || row->verdict == VERDICT_WRONG ||
            (has_rivals && is_noise_row(row)))
            continue;
        const overall_row *first = row_index_first(&settings, row->config);
        standing next = {.overall = row, .order = (size_t)(first - rows)};
        const row_group own = row_index_find(&scenes, row->config);
        for (size_t i = 0; i < own.count; i++) count_scene(&next, own.rows[i], &summaries);
        if (next.ms.count && !array_push(out, next)) status = fail_no_memory(err);
    }
    row_index_free(&summaries);
    row_index_free(&scenes);
    row_index_free(&settings);
    if (out->count) qsort(out->items, out->count, sizeof *out->items, compare_standings);
    return status;
}
