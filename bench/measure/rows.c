// What a trial found, as rows of the result files.
#include "bench/measure/trial.h"

#include "bench/measure/build_pair.h"
#include "bench/measure/statistics.h"
#include "bench/results/frame_times.h"
#include "bench/results/run.h"
#include "scenes/base/failure.h"

#include <math.h>
#include <string.h>

typedef struct row_writer {
    const trial *current;
    verdict_rule rule;
    double *scratch;           // Room for one contender's times.
    frame_time *frame_scratch; // The same, with their frames.
    results *rows;
    pt_error *err;
} row_writer;

static uint64_t scene_hash_of(const trial *current, const measurement *drawn) {
    return drawn->planned->in_other_build ? current->other_scene_hash : current->scene_hash;
}

static pt_status add_times(const row_writer *self, const measurement *timed) {
    const workload *work = self->current->work;
    for (size_t i = 0; i < timed->ms.count; i++) {
        const frame_row row = {.config = &timed->config,
                               .round = (uint32_t)(i / work->frame_count),
                               .frame =
                                   workload_frame_number(work, (uint32_t)(i % work->frame_count)),
                               .ms = timed->ms.items[i]};
        const pt_status status = results_add(self->rows, TABLE_FRAMES, &row, self->err);
        if (status) return status;
    }
    summary_row row = {
        .config = &timed->config,
        .frames = work->frame_count,
        .rounds = self->current->rounds,
        .has_counters = !timed->planned->peer,
        .counters = timed->counters,
        .missing_counters = timed->missing_counters,
        .scene_hash = scene_hash_of(self->current, timed),
        .image_hash = timed->image_hash,
        .peer_setup = timed->peer_setup,
        .prepare_ms = timed->preparation.bytes ? timed->preparation.seconds * 1000 : NAN,
        .prepared_bytes = timed->preparation.bytes ? (int64_t)timed->preparation.bytes : NO_VALUE};
    if (timed->planned->in_other_build)
        row.commit = run_text(build_pair_other(self->current->builds), "commit");
    memcpy(self->scratch, timed->ms.items, timed->ms.count * sizeof *self->scratch);
    summarize_times(self->scratch, timed->ms.count, &row);
    return results_add(self->rows, TABLE_SUMMARY, &row, self->err);
}

static pt_status add_breakdown(const row_writer *self, const measurement *variant) {
    const uint32_t threads = variant->config.threads;
    const double frames = self->current->work->frame_count;
    double busy = 0;
    for (uint32_t i = 0; i < threads; i++)
        busy += variant->workers[i].traversal_seconds + variant->workers[i].fill_seconds;
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < threads; i++) {
        const pt_worker_profile *worker = &variant->workers[i];
        const breakdown_row row = {.config = &variant->config,
                                   .worker = i,
                                   .traversal_ms = worker->traversal_seconds * 1000 / frames,
                                   .fill_ms = worker->fill_seconds * 1000 / frames,
                                   .waiting_ms = worker->waiting_seconds * 1000 / frames,
                                   .tiles = worker->tiles / frames,
                                   .share =
                                       (worker->traversal_seconds + worker->fill_seconds) / busy};
        status = results_add(self->rows, TABLE_BREAKDOWN, &row, self->err);
    }
    return status;
}

static pt_status add_verification(const row_writer *self, const measurement *checked) {
    const workload *work = self->current->work;
    verify_row row = {.config = &checked->config,
                      .frames = work->frame_count,
                      .wrong_pixels = (int64_t)checked->tally.wrong_visibility,
                      .wrong_colors = (int64_t)checked->tally.wrong_color,
                      .pixels_repaired = (int64_t)checked->counters.pixels_repaired,
                      .cutoffs = (int64_t)checked->counters.cutoffs,
                      .worst_frame = NO_VALUE,
                      .scene_hash = scene_hash_of(self->current, checked),
                      .image_hash = checked->image_hash};
    if (measurement_is_wrong(checked))
        row.worst_frame = workload_frame_number(work, checked->worst_frame);
    if (checked->planned->peer) {
        row.wrong_pixels = (int64_t)checked->peer_tally.foreign;
        row.wrong_colors = row.pixels_repaired = row.cutoffs = NO_VALUE;
    }
    return results_add(self->rows, TABLE_VERIFY, &row, self->err);
}

static double typical_ms(const row_writer *self, const measurement *timed) {
    const frame_times all = {self->frame_scratch, timed->ms.count};
    for (size_t i = 0; i < all.count; i++)
        all.items[i] =
            (frame_time){(uint32_t)(i % self->current->work->frame_count), timed->ms.items[i]};
    return frame_times_mean(frame_times_medians(all));
}

static ratio_estimate paired_ratio(const row_writer *self, const measurement *baseline,
                                   const measurement *rival) {
    const size_t frames = self->current->work->frame_count;
    for (uint32_t round = 0; round < self->current->rounds; round++) {
        double baseline_ms = 0, rival_ms = 0;
        for (size_t i = round * frames; i < (round + 1) * frames; i++) {
            baseline_ms += baseline->ms.items[i];
            rival_ms += rival->ms.items[i];
        }
        self->scratch[round] = log(baseline_ms / rival_ms);
    }
    const uint32_t rounds = self->current->rounds;
    const double chance = self->rule.miss_chance;
    return estimate_ratio(self->scratch, rounds,
                          self->current->builds ? strict_miss_chance(chance, rounds) : chance);
}

// The speed-up is the ratio of the times that are shown beside it. The rounds give its interval.
static ratio_estimate speedup_over(const row_writer *self, const measurement *baseline,
                                   const measurement *rival) {
    return ratio_with_interval(typical_ms(self, baseline) / typical_ms(self, rival),
                               paired_ratio(self, baseline, rival));
}

// The order of the two copies must not matter, or rounding could let the twin outrun itself.
static double twin_noise_of(const row_writer *self, const contender *planned) {
    if (planned->original == planned->twin) return NAN;
    const measurement *measurements = self->current->measurements;
    const measurement *original = &measurements[planned->original],
                      *twin = &measurements[planned->twin];
    return fmax(ratio_gap(speedup_over(self, original, twin).ratio),
                ratio_gap(speedup_over(self, twin, original).ratio));
}

static bool same_image(const measurement *baseline, const measurement *rival) {
    if (rival->planned->peer) return !measurement_is_wrong(rival);
    // Repairs can paint over a variant's holes and so give it the right hash.
    if (measurement_is_wrong(baseline) != measurement_is_wrong(rival)) return false;
    if (rival->image_hash == baseline->image_hash) return true;
    // Hidden polygons compete at seams, so there is more than one right picture. A cut-off
    // portal hides what one variant draws and another does not, and the check allows both.
    const bool is_cut_off = baseline->counters.cutoffs || rival->counters.cutoffs;
    return rival->config.draw == PT_DRAW_WHOLE && !is_cut_off && !measurement_is_wrong(rival);
}

static pt_status add_comparison(const row_writer *self, const measurement *rival) {
    const measurement *baseline = &self->current->measurements[rival->planned->baseline];
    ratio_estimate paired = {NAN, NAN, NAN}, speedup = paired;
    if (rival == baseline) {
        paired = speedup = (ratio_estimate){1, 1, 1};
    } else if (!rival->declined) {
        paired = paired_ratio(self, baseline, rival);
        speedup = speedup_over(self, baseline, rival);
    }
    compare_row row = {.config = &rival->config,
                       .baseline = baseline->config.renderer,
                       .speedup = speedup.ratio,
                       .speedup_low = speedup.low,
                       .speedup_high = speedup.high,
                       .paired_speedup = paired.ratio,
                       .paired_low = paired.low,
                       .paired_high = paired.high,
                       .twin_noise = twin_noise_of(self, rival->planned),
                       .wrong_pixels = NO_VALUE,
                       .same_image = NO_VALUE};
    if (measurement_is_checked(rival)) {
        row.wrong_pixels = (int64_t)(wrong_pixels(&rival->tally) + rival->peer_tally.foreign);
        row.same_image = same_image(baseline, rival);
    }
    row.verdict = (int)judge_speedup(speedup, self->rule.threshold, row.twin_noise);
    if (measurement_is_wrong(baseline)) row.verdict = VERDICT_UNCLEAR;
    if (rival == baseline) row.verdict = VERDICT_BASELINE;
    if (measurement_is_wrong(rival)) row.verdict = VERDICT_WRONG;
    return results_add(self->rows, TABLE_COMPARE, &row, self->err);
}

pt_status trial_add_rows(const trial *current, task job, verdict_rule rule, results *rows,
                         pt_error *err) {
    const size_t time_count = (size_t)current->rounds * current->work->frame_count;
    const row_writer self = {current,
                             rule,
                             calloc(time_count + 1, sizeof(double)),
                             calloc(time_count + 1, sizeof(frame_time)),
                             rows,
                             err};
    pt_status status = self.scratch && self.frame_scratch ? PT_OK : fail_no_memory(err);
    for (uint32_t i = 0; !status && i < current->members->count; i++) {
        const measurement *next = &current->measurements[i];
        const bool timed = job != TASK_VERIFY && !next->declined, is_variant = !next->planned->peer;
        if (timed) status = add_times(&self, next);
        if (!status && timed && is_variant) status = add_breakdown(&self, next);
        const bool verified =
            job == TASK_VERIFY ? measurement_is_checked(next) : job == TASK_COMPARE && is_variant;
        if (!status && verified) status = add_verification(&self, next);
        if (!status && job == TASK_COMPARE) status = add_comparison(&self, next);
    }
    free(self.scratch);
    free(self.frame_scratch);
    return status;
}
