#include "bench/results/overall.h"

#include "bench/results/derived.h"
#include "bench/results/geometric_mean.h"
#include "bench/results/row_index.h"
#include "bench/results/run.h"
#include "bench/results/verdict.h"

#include <stdlib.h>
#include <string.h>

// In runs of the first release, the speed-up is the paired one.
static ratio_estimate paired_of(const compare_row *row) {
    if (row->paired_speedup > 0)
        return (ratio_estimate){row->paired_speedup, row->paired_low, row->paired_high};
    return (ratio_estimate){row->speedup, row->speedup_low, row->speedup_high};
}

// The scenes' errors are independent, so the distances from each paired speed-up to the ends of its
// interval add in squares (Zou and Donner's method of variance estimates recovery).
static ratio_estimate combine(row_group scenes, uint32_t *timed_count) {
    geometric_mean mean = {0}, paired_mean = {0};
    double below = 0, above = 0;
    for (size_t i = 0; i < scenes.count; i++) {
        const compare_row *row = scenes.rows[i];
        if (isnan(row->speedup)) continue; // A peer declined the scene.
        const ratio_estimate paired = paired_of(row);
        geometric_mean_add(&mean, row->speedup);
        geometric_mean_add(&paired_mean, paired.ratio);
        below = hypot(below, log(paired.ratio / paired.low));
        above = hypot(above, log(paired.high / paired.ratio));
    }
    const double middle = geometric_mean_value(paired_mean), count = (double)mean.count;
    *timed_count = (uint32_t)mean.count;
    return ratio_with_interval(
        geometric_mean_value(mean),
        (ratio_estimate){middle, middle / exp(below / count), middle * exp(above / count)});
}

static double speedup_of(const row_index *index, result_config setting, const char *renderer) {
    uint32_t timed_count;
    setting.renderer = renderer;
    return combine(row_index_find(index, &setting), &timed_count).ratio;
}

// Taken both ways, or rounding could let the twin outrun itself.
static double twin_noise_of(const row_index *index, const compare_row *row) {
    if (isnan(row->twin_noise)) return NAN;
    const double original = speedup_of(index, *row->config, ORIGINAL_VARIANT);
    const double twin = speedup_of(index, *row->config, TWIN_VARIANT);
    return fmax(ratio_gap(original / twin), ratio_gap(twin / original));
}

static bool any_has_verdict(row_group scenes, verdict wanted) {
    for (size_t i = 0; i < scenes.count; i++)
        if (((const compare_row *)scenes.rows[i])->verdict == (int)wanted) return true;
    return false;
}

static overall_row summarize(const row_index *index, row_group scenes, double threshold) {
    const compare_row *first = scenes.rows[0];
    overall_row row = {.baseline = first->baseline, .twin_noise = twin_noise_of(index, first)};
    const ratio_estimate speedup = combine(scenes, &row.scenes);
    row.speedup = speedup.ratio;
    row.speedup_low = speedup.low;
    row.speedup_high = speedup.high;

    result_config baseline = *first->config;
    baseline.renderer = first->baseline;
    if (any_has_verdict(scenes, VERDICT_WRONG))
        row.verdict = VERDICT_WRONG;
    else if (any_has_verdict(scenes, VERDICT_BASELINE))
        row.verdict = VERDICT_BASELINE;
    else if (any_has_verdict(row_index_find(index, &baseline), VERDICT_WRONG))
        row.verdict = VERDICT_UNCLEAR;
    else
        row.verdict = (int)judge_speedup(speedup, threshold, row.twin_noise);
    return row;
}

pt_status overall_add_rows(const results *run, results *out, pt_error *err) {
    const double threshold = strtod(run_option_value(run->run, "threshold"), NULL) / 100;
    row_index index;
    pt_status status =
        row_index_create(run, TABLE_COMPARE, CONFIG_ALL & ~CONFIG_SCENE, &index, err);
    for (size_t i = 0; !status && i < results_count(run, TABLE_COMPARE); i++) {
        const compare_row *first = &results_compare(run)[i];
        const row_group scenes = row_index_find(&index, first->config);
        if (scenes.rows[0] != first) continue;
        result_config setting = *first->config;
        setting.scene = setting.parameter = setting.value = "";
        overall_row row = summarize(&index, scenes, threshold);
        row.config = &setting;
        status = results_add(out, TABLE_OVERALL, &row, err);
    }
    row_index_free(&index);
    return status;
}

pt_status overall_fill_in(results *run, pt_error *err) {
    if (results_count(run, TABLE_OVERALL)) return PT_OK;
    results rows = {0};
    pt_status status = overall_add_rows(run, &rows, err);
    if (!status) status = results_append(run, &rows, err);
    results_free(&rows);
    return status ? status : stamp_rows(run, TABLE_OVERALL, 0, err);
}

bool renderer_is_of_other_build(const char *renderer) {
    return strstr(renderer, OTHER_BUILD_SUFFIX);
}
