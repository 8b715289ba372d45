// The timed rounds of a trial, and its instrumented pass.
#include "bench/measure/trial.h"

#include "bench/measure/interleave.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

_Static_assert((int)MAX_CONFIGURATIONS <= (int)MAX_INTERLEAVED,
               "every group must be able to be interleaved");

static double *times_of_round(const trial *current, const measurement *timed) {
    return timed->ms.items + (size_t)current->rounds * current->work->frame_count;
}

static pt_status time_batch(const trial *current, frame_batch batch, pt_error *err) {
    const measurement *variant = &current->measurements[batch.contender_index];
    double *ms = times_of_round(current, variant);
    pt_frame job = timed_frame(current, variant);
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < batch.frame_count; i++) {
        const uint32_t frame = batch.first_frame + i;
        status = workload_pose(current->work, frame, &job, err);
        if (status) break;
        const double start = seconds_now();
        status = pt_render(current->renderer, &job, err);
        ms[frame] = (seconds_now() - start) * 1000;
    }
    return status;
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
    interleave_batches(current->seed, current->rounds, contender_count, frames, batches);
    // An untimed frame wakes the workers, which would otherwise be charged to whoever is first.
    const frame_batch last = batches[batch_count - 1];
    pt_status status =
        workload_render(current->work, last.first_frame, current->renderer,
                        timed_frame(current, &current->measurements[last.contender_index]), err);
    for (uint32_t i = 0; !status && i < batch_count; i++) status = action(current, batches[i], err);
    free(batches);
    return status;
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
pt_status trial_warm_up(trial *current, double *seconds, pt_error *err) {
    const group *members = current->members;
    const uint32_t frames = current->work->frame_count;
    for (uint32_t i = 0; i < members->count; i++)
        if (!array_reserve(&current->measurements[i].ms, frames)) return fail_no_memory(err);

    // Each peer is a block of the round, and the variants together are the last.
    const uint32_t peers = members->count - members->variant_count;
    uint32_t order[MAX_INTERLEAVED];
    balanced_order(current->seed, current->rounds, peers + 1, order);
    for (uint32_t i = 0; i <= peers; i++) {
        const pt_status status =
            order[i] == peers
                ? for_each_batch(current, time_batch, err)
                : time_peer(current, &current->measurements[members->variant_count + order[i]],
                            err);
        if (status) return status;
    }
    *seconds = 0;
    for (uint32_t i = 0; i < members->count; i++)
        for (uint32_t frame = 0; frame < frames && !current->measurements[i].declined; frame++)
            *seconds += times_of_round(current, &current->measurements[i])[frame] / 1000;
    return PT_OK;
}

pt_status trial_time_round(trial *current, double *seconds, pt_error *err) {
    const pt_status status = trial_warm_up(current, seconds, err);
    if (status) return status;
    for (uint32_t i = 0; i < current->members->count; i++)
        current->measurements[i].ms.count += current->work->frame_count;
    current->rounds++;
    return PT_OK;
}

pt_status trial_profile(const trial *current, pt_error *err) {
    return for_each_batch(current, profile_batch, err);
}
