// The timed rounds of a trial, and its instrumented pass.
#include "bench/measure/trial.h"

#include "bench/measure/turns.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

_Static_assert((int)MAX_CONFIGURATIONS <= (int)MAX_TAKERS,
               "every group must be able to take turns");

static double *times_of_round(const trial *held, const entrant *timed) {
    return timed->ms.items + (size_t)held->rounds * held->work->frame_count;
}

static pt_status time_turn(const trial *held, turn taken, pt_error *err) {
    const entrant *variant = &held->entrants[taken.taker];
    double *ms = times_of_round(held, variant);
    pt_frame job = timed_frame(held, variant);
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < taken.frame_count; i++) {
        const uint32_t frame = taken.first_frame + i;
        status = workload_pose(held->work, frame, &job, err);
        if (status) break;
        const double start = seconds_now();
        status = pt_render(held->renderer, &job, err);
        ms[frame] = (seconds_now() - start) * 1000;
    }
    return status;
}

static pt_status profile_turn(const trial *held, turn taken, pt_error *err) {
    const entrant *variant = &held->entrants[taken.taker];
    pt_frame job = timed_frame(held, variant);
    job.workers = variant->workers;
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < taken.frame_count; i++)
        status = workload_render(held->work, taken.first_frame + i, held->renderer, job, err);
    return status;
}

typedef pt_status turn_action(const trial *held, turn taken, pt_error *err);

static pt_status take_turns(const trial *held, turn_action *take, pt_error *err) {
    const uint32_t takers = held->members->variant_count, frames = held->work->frame_count;
    if (!takers) return PT_OK;
    const uint32_t turn_count = turns_per_round(takers, frames);
    turn *turns = calloc(turn_count, sizeof *turns);
    if (!turns) return fail_no_memory(err);
    plan_turns(held->seed, held->rounds, takers, frames, turns);
    // An untimed frame wakes the workers, which would otherwise be charged to whoever is first.
    const turn last = turns[turn_count - 1];
    pt_status status = workload_render(held->work, last.first_frame, held->renderer,
                                       timed_frame(held, &held->entrants[last.taker]), err);
    for (uint32_t i = 0; !status && i < turn_count; i++) status = take(held, turns[i], err);
    free(turns);
    return status;
}

static pt_status time_peer(const trial *held, const entrant *other, pt_error *err) {
    if (other->declined) return PT_OK;
    pt_renderer_rest(held->renderer);
    const pt_status status = peer_wake(other->peer, err);
    if (status) return status;
    double *ms = times_of_round(held, other);
    peer_draw(other->peer, held->work->frame_count - 1); // Untimed, as the variants have one.
    for (uint32_t frame = 0; frame < held->work->frame_count; frame++) {
        const double start = seconds_now();
        peer_draw(other->peer, frame);
        ms[frame] = (seconds_now() - start) * 1000;
    }
    peer_rest(other->peer);
    return PT_OK;
}

// Leaves its times just past those that are recorded.
pt_status trial_warm_up(trial *held, double *seconds, pt_error *err) {
    const group *members = held->members;
    const uint32_t frames = held->work->frame_count;
    for (uint32_t i = 0; i < members->count; i++)
        if (!array_reserve(&held->entrants[i].ms, frames)) return fail_no_memory(err);

    // Each peer is a block of the round, and the variants together are the last.
    const uint32_t peers = members->count - members->variant_count;
    uint32_t order[MAX_TAKERS];
    balanced_order(held->seed, held->rounds, peers + 1, order);
    for (uint32_t i = 0; i <= peers; i++) {
        const pt_status status =
            order[i] == peers
                ? take_turns(held, time_turn, err)
                : time_peer(held, &held->entrants[members->variant_count + order[i]], err);
        if (status) return status;
    }
    *seconds = 0;
    for (uint32_t i = 0; i < members->count; i++)
        for (uint32_t frame = 0; frame < frames && !held->entrants[i].declined; frame++)
            *seconds += times_of_round(held, &held->entrants[i])[frame] / 1000;
    return PT_OK;
}

pt_status trial_time_round(trial *held, double *seconds, pt_error *err) {
    const pt_status status = trial_warm_up(held, seconds, err);
    if (status) return status;
    for (uint32_t i = 0; i < held->members->count; i++)
        held->entrants[i].ms.count += held->work->frame_count;
    held->rounds++;
    return PT_OK;
}

pt_status trial_profile(const trial *held, pt_error *err) {
    return take_turns(held, profile_turn, err);
}
