#include "bench/report/standings.h"

#include "bench/results/row_index.h"
#include "scenes/base/failure.h"

#include <string.h>

bool renderer_measures_noise(const char *renderer) {
    const char *last_word = strrchr(renderer, '-');
    return strchr(renderer, '#') || (last_word && strcmp(last_word, "-twin") == 0);
}

bool renderer_drew_wrong(const results *run, const result_config *config) {
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++) {
        const compare_row *row = &results_compare(run)[i];
        if (row->verdict == VERDICT_WRONG &&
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

static void count_row(standing *into, const compare_row *row, const row_index *summaries) {
    into->row_count++;
    into->verdicts[row->verdict == NO_VALUE ? VERDICT_UNCLEAR : row->verdict]++;
    if (row->verdict == VERDICT_WRONG) return;
    geometric_mean_add(&into->speedup, standing_is_baseline(into) ? 1 : row->speedup);

    result_config baseline = *row->config;
    baseline.renderer = row->baseline;
    const summary_row *own = row_index_first(summaries, row->config);
    const summary_row *other = row_index_first(summaries, &baseline);
    if (!own || !other || own == other) return;
    if (own->image_hash && other->image_hash) {
        into->same_images += own->image_hash == other->image_hash;
        into->other_images += own->image_hash != other->image_hash;
    }
    for (work_kind kind = 0; kind < WORK_KIND_COUNT; kind++) {
        if (work_done(other, kind) > 0)
            geometric_mean_add(&into->work[kind], work_done(own, kind) / work_done(other, kind));
    }
}

static standing *find_or_add(standing_list *list, const compare_row *row) {
    const standing fresh = {
        .renderer = row->config->renderer, .baseline = row->baseline, .draw = row->config->draw};
    for (size_t i = 0; i < list->count; i++) {
        standing *at = &list->items[i];
        if (at->renderer == fresh.renderer && at->draw == fresh.draw) return at;
    }
    return array_push(list, fresh) ? &list->items[list->count - 1] : NULL;
}

static double rank_of(const standing *of) {
    return of->verdicts[VERDICT_WRONG] || !of->speedup.count ? 0
                                                             : geometric_mean_value(of->speedup);
}

static int compare_standings(const void *left, const void *right) {
    const standing *a = left, *b = right;
    if (a->draw != b->draw) return a->draw - b->draw;
    const double first = rank_of(a), second = rank_of(b);
    return first != second ? (first < second) - (first > second) : strcmp(a->renderer, b->renderer);
}

static bool is_noise_row(const compare_row *row) {
    return row->config->renderer != row->baseline && renderer_measures_noise(row->config->renderer);
}

pt_status standings_of(const results *run, standing_list *out, pt_error *err) {
    *out = (standing_list){0};
    const compare_row *rows = results_compare(run);
    const size_t count = results_count(run, TABLE_COMPARE);
    bool has_contest = false;
    for (size_t i = 0; i < count; i++)
        has_contest |= !config_is_peer(rows[i].config) && !is_noise_row(&rows[i]) &&
                       rows[i].config->renderer != rows[i].baseline;

    row_index summaries;
    pt_status status = row_index_create(run, TABLE_SUMMARY, CONFIG_ALL, &summaries, err);
    for (size_t i = 0; !status && i < count; i++) {
        if (config_is_peer(rows[i].config) || (has_contest && is_noise_row(&rows[i]))) continue;
        standing *into = find_or_add(out, &rows[i]);
        if (into)
            count_row(into, &rows[i], &summaries);
        else
            status = fail_no_memory(err);
    }
    row_index_free(&summaries);
    if (out->count) qsort(out->items, out->count, sizeof *out->items, compare_standings);
    return status;
}
