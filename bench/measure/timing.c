// The timed rounds of a trial, and its instrumented pass.
#include "bench/measure/trial.h"

#include "bench/measure/build_pair.h"
#include "bench/measure/interleave.h"
#include "bench/measure/statistics.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

_Static_assert((int)MAX_CONFIGURATIONS <= (int)MAX_INTERLEAVED,
               "every group must be able to be interleaved");

static double *times_of_round(const trial *current, const measurement *timed) {
    return timed->ms.items + (size_t)current->rounds * current->work->frame_count;
}

pt_status trial_time_frames(const trial *current, const measurement *variant, uint32_t first,
                            uint32_t count, double *ms, pt_error *err) {
    pt_frame job = timed_frame(current, variant);
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < count; i++) {
        status = workload_pose(current->work, first + i, &job, err);
        if (status) break;
        const double start = seconds_now();
        status = pt_render(current->renderer, &job, err);
        ms[i] = (seconds_now() - start) * 1000;
    }
    return status;
}

static pt_status time_batch(const trial *current, frame_batch batch, pt_error *err) {
    const measurement *variant = &current->measurements[batch.contender_index];
    double *ms = times_of_round(current, variant);
    if (current->builds) return build_pair_time(current, batch, ms, err);
    return trial_time_frames(current, variant, batch.first_frame, batch.frame_count,
                             ms + batch.first_frame, err);
}

static pt_status profile_batch(const trial *current, frame_batch batch, pt_error *err) {
    const measurement *variant = &current->measurements[batch.contender_index];
    pt_frame job = timed_frame(current, variant);
    job.workers = variant->workers;
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < batch.frame_count; i++)
        status = workload_render(current->work, batch.first_frame + i, current->renderer, job, err);
    return status;
}

typedef pt_status batch_action(const trial *current, frame_batch batch, pt_error *err);

static pt_status for_each_batch(const trial *current, batch_action *action, pt_error *err) {
    const uint32_t contender_count = current->members->variant_count,
                   frames = current->work->frame_count;
    if (!contender_count) return PT_OK;
    const uint32_t batch_count = batches_per_round(contender_count, frames);
    frame_batch *batches = calloc(batch_count, sizeof *batches);
    if (!batches) return fail_no_memory(err);
    interleave_batches(current->seed, current->passes, contender_count, frames, batches);
    // An untimed frame wakes the workers, which would otherwise be charged to whoever is first.
    const frame_batch last = batches[batch_count - 1];
    pt_status status = PT_OK;
    if (!current->builds)
        status = workload_render(current->work, last.first_frame, current->renderer,
                                 timed_frame(current, &current->measurements[last.contender_index]),
                                 err);
    for (uint32_t i = 0; !status && i < batch_count; i++) status = action(current, batches[i], err);
    free(batches);
    return status;
}

// Draws the path in calls of many views. Each view is charged an equal share of its call.
static pt_status draw_views(const trial *current, pt_worker_profile *workers, double *ms,
                            pt_error *err) {
    const view_batch *views = &current->views;
    const uint32_t frames = current->work->frame_count;
    pt_frame job = timed_frame(current, current->measurements);
    pt_status status =
        workload_render(current->work, 0, current->renderer, job, err); // Wakes them.
    job.workers = workers;
    for (uint32_t first = 0; !status && first < frames; first += views->count) {
        status = view_batch_pose(views, current->work, first, job, err);
        const double start = seconds_now();
        if (!status) status = pt_render_frames(current->renderer, views->frames, views->count, err);
        const double each = (seconds_now() - start) * 1000 / views->count;
        for (uint32_t i = first; ms && i < first + views->count && i < frames; i++) ms[i] = each;
    }
    return status;
}

// The last call goes round the path again, but a profile covers each frame once.
static pt_status profile_views(const trial *current, pt_error *err) {
    pt_worker_profile *workers = current->measurements->workers;
    const uint32_t frames = current->work->frame_count, views = current->views.count;
    const uint32_t drawn = (frames + views - 1) / views * views;
    const double share = (double)frames / drawn;
    const pt_status status = draw_views(current, workers, NULL, err);
    for (uint32_t i = 0; i < current->members->threads; i++)
        workers[i] = (pt_worker_profile){
            workers[i].traversal_seconds * share, workers[i].fill_seconds * share,
            workers[i].waiting_seconds * share, (uint32_t)(workers[i].tiles * share + 0.5)};
    return status;
}

static pt_status time_variants(const trial *current, pt_error *err) {
    if (!current->views.count) return for_each_batch(current, time_batch, err);
    return draw_views(current, NULL, times_of_round(current, current->measurements), err);
}

static pt_status time_peer(const trial *current, const measurement *other, pt_error *err) {
    if (other->declined) return PT_OK;
    pt_renderer_rest(current->renderer);
    const pt_status status = peer_wake(other->peer, err);
    if (status) return status;
    double *ms = times_of_round(current, other);
    peer_draw(other->peer, current->work->frame_count - 1); // Untimed, as the variants have one.
    for (uint32_t frame = 0; frame < current->work->frame_count; frame++) {
        const double start = seconds_now();
        peer_draw(other->peer, frame);
        ms[frame] = (seconds_now() - start) * 1000;
    }
    peer_rest(other->peer);
    return PT_OK;
}

// Leaves its times just past those that are recorded.
static pt_status time_pass(trial *current, pt_error *err) {
    const group *members = current->members;
    const uint32_t frames = current->work->frame_count;
    for (uint32_t i = 0; i < members->count; i++)
        if (!array_reserve(&current->measurements[i].ms, frames)) return fail_no_memory(err);

    // Each peer is a block of the round, and the variants together are the last.
    const uint32_t peers = members->count - members->variant_count;
    uint32_t order[MAX_INTERLEAVED];
    balanced_order(current->seed, current->passes, peers + 1, order);
    for (uint32_t i = 0; i <= peers; i++) {
        const pt_status status =
            order[i] == peers
                ? time_variants(current, err)
                : time_peer(current, &current->measurements[members->variant_count + order[i]],
                            err);
        if (status) return status;
    }
    current->passes++;
    return PT_OK;
}

static double seconds_of_round(const trial *current) {
    double ms = 0;
    for (uint32_t i = 0; i < current->members->count; i++) {
        const measurement *timed = &current->measurements[i];
        for (uint32_t frame = 0; frame < current->work->frame_count && !timed->declined; frame++)
            ms += times_of_round(current, timed)[frame];
    }
    return ms / 1000;
}

pt_status trial_warm_up(trial *current, double *seconds, pt_error *err) {
    const pt_status status = time_pass(current, err);
    if (!status) *seconds = seconds_of_round(current);
    return status;
}

// Where a process's code and data lie changes its speed for as long as it lives. So rounds are
// independent only if each has processes of its own. A frame's time is the median of the passes.
static pt_status time_fresh_processes(trial *current, pt_error *err) {
    const size_t frames = current->work->frame_count, passes = current->passes_per_round;
    const size_t count = current->members->count * frames;
    double *ms = calloc(count, passes * sizeof *ms);
    if (!ms) return fail_no_memory(err);
    pt_status status = build_pair_start(current, err);
    if (!status) status = time_pass(current, err);
    for (size_t pass = 0; !status && pass < passes; pass++) {
        status = time_pass(current, err);
        for (size_t i = 0; !status && i < count; i++) {
            const measurement *timed = &current->measurements[i / frames];
            if (!timed->declined)
                ms[i * passes + pass] = times_of_round(current, timed)[i % frames];
        }
    }
    for (size_t i = 0; !status && i < count; i++)
        times_of_round(current, &current->measurements[i / frames])[i % frames] =
            median_of(&ms[i * passes], passes);
    free(ms);
    return status;
}

pt_status trial_time_round(trial *current, double *seconds, pt_error *err) {
    const pt_status status =
        current->builds ? time_fresh_processes(current, err) : time_pass(current, err);
    if (status) return status;
    *seconds = seconds_of_round(current);
    for (uint32_t i = 0; i < current->members->count; i++)
        current->measurements[i].ms.count += current->work->frame_count;
    current->rounds++;
    return PT_OK;
}

pt_status trial_profile(const trial *current, pt_error *err) {
    if (current->views.count) return profile_views(current, err);
    return current->builds ? build_pair_profile(current, err)
                           : for_each_batch(current, profile_batch, err);
}
