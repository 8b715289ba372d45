// One group of contenders on one scene, and what is found out about them. The stages are in
// check.c, timing.c and rows.c.
#pragma once

#include "bench/measure/plan.h"
#include "bench/measure/view_batch.h"
#include "bench/results/results.h"
#include "bench/verify/verify.h"
#include "scenes/base/array.h"

typedef struct measurement {
    const contender *planned;
    result_config config;
    peer_run *peer;       // While the trial is under way.
    const char *declined; // Why a peer does not take part, or NULL.
    const char *peer_setup;
    pt_preparation_cost preparation;
    pt_counters counters;
    uint64_t missing_counters; // As in a summary_row.
    uint64_t image_hash;
    pixel_tally tally;
    peer_tally peer_tally;
    uint64_t worst_pixels;      // The most that are wrong in one frame,
    uint32_t worst_frame;       // and that frame's index in the workload.
    ARRAY(double) ms;           // Round by round, in the order of the workload's frames.
    pt_worker_profile *workers; // Totals of the instrumented pass.
} measurement;

// Hears how far the work has come, from 0 to 1. A failure, such as Ctrl-C, ends the work.
typedef struct progress_callback {
    pt_status (*report)(void *context, const char *activity, double done, pt_error *err);
    void *context;
} progress_callback;

typedef struct build_pair build_pair;

typedef struct trial {
    const group *members;
    measurement *measurements; // One for each member.
    const workload *work;
    uint64_t scene_hash;
    const pt_limits *limits;
    pt_renderer *renderer;
    pt_target target;
    view_batch views;           // Under --views the timed calls draw into these.
    build_pair *builds;         // Under --against it times the variants. Otherwise NULL.
    uint64_t other_scene_hash;  // As the other build loads the scene,
    pt_size other_default_tile; // and the tile that it would choose.
    progress_callback progress;
    uint64_t seed;
    double deadline;
    uint32_t planned_rounds; // Rounds that are timed in one go.
    uint32_t rounds;         // Timed so far.
    // A pass draws the path once with every contender. A round is one pass or, with two builds,
    // a fresh start and several.
    uint32_t passes_per_round, passes;
} trial;

// A variant's frame as it is timed: without ids, counters or profiles.
static inline pt_frame timed_frame(const trial *current, const measurement *variant) {
    const result_config *config = &variant->config;
    pt_frame job = {.target = current->target,
                    .settings = {.variant = variant->planned->variant,
                                 .draw = (pt_draw)config->draw,
                                 .shading = (pt_shading)config->shading,
                                 .isa = (pt_isa)config->isa,
                                 .tile = config->tile,
                                 .limits = current->limits}};
    job.target.ids = NULL;
    if (!variant->config.with_depth) job.target.depths = NULL;
    return job;
}

static inline bool measurement_is_checked(const measurement *checked) {
    const peer *other = checked->planned->peer;
    return !other || (!checked->declined && other->output != PEER_OUTPUT_NOTHING);
}

static inline bool measurement_is_wrong(const measurement *checked) {
    if (!checked->planned->peer) return wrong_pixels(&checked->tally) > 0;
    return checked->peer_tally.pixels && !peer_did_the_work(&checked->peer_tally);
}

// Hashes and counts every frame and, unless `ref` is NULL, checks it.
pt_status trial_check(trial *current, reference *ref, pt_error *err);

// Writes the differences in a wrong variant's worst frame as a PNG file.
pt_status trial_save_differences(const trial *current, const measurement *variant, reference *ref,
                                 const char *path, pt_error *err);

// Times frames of one variant in this process. `ms` gets `count` values.
pt_status trial_time_frames(const trial *current, const measurement *variant, uint32_t first,
                            uint32_t count, double *ms, pt_error *err);

// Both give the sum of the frame times. A warm-up is one pass, and is not recorded.
pt_status trial_warm_up(trial *current, double *seconds, pt_error *err);
pt_status trial_time_round(trial *current, double *seconds, pt_error *err);

// Fills the variants' `workers`.
pt_status trial_profile(const trial *current, pt_error *err);

// What a verdict must meet.
typedef struct verdict_rule {
    double threshold; // As a fraction.
    double miss_chance;
} verdict_rule;

pt_status trial_add_rows(const trial *current, task job, verdict_rule rule, results *rows,
                         pt_error *err);
