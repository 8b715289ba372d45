// The untimed pass of a trial: hashes, counters and the reference's judgement.
#include "bench/measure/trial.h"

#include "scenes/base/failure.h"
#include "scenes/base/png.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// Chains row after row, so that the stride plays no part.
static uint64_t hash_picture(uint64_t hash, const uint32_t *picture, const pt_target *layout) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, hash);
    for (uint32_t y = 0; y < layout->size.height; y++)
        XXH3_64bits_update(&state, picture + y * layout->stride,
                           layout->size.width * sizeof *picture);
    return XXH3_64bits_digest(&state);
}

// The colours come from the very call that is timed, and so the ids from a call of their own.
static pt_status draw_picture(const trial *held, const entrant *variant, uint32_t frame,
                              pt_error *err) {
    pt_frame job = timed_frame(held, variant);
    reference_blank(&held->target);
    pt_status status = workload_render(held->work, frame, held->renderer, job, err);
    if (!status && held->target.ids) {
        job.target.ids = held->target.ids;
        job.settings.shading = PT_SHADING_NONE;
        status = workload_render(held->work, frame, held->renderer, job, err);
    }
    pt_renderer_rest(held->renderer);
    return status;
}

static void note_wrong_pixels(entrant *checked, uint32_t frame, uint64_t count) {
    if (count <= checked->worst_pixels) return;
    checked->worst_pixels = count;
    checked->worst_frame = frame;
}

static pt_status check_variant(const trial *held, entrant *variant, uint32_t frame, reference *ref,
                               pt_error *err) {
    pt_frame counted = timed_frame(held, variant);
    counted.counters = &variant->counters;
    pt_status status = workload_render(held->work, frame, held->renderer, counted, err);
    if (!status) status = draw_picture(held, variant, frame, err);
    if (status) return status;

    const pt_shading shading = counted.settings.shading;
    const uint32_t *picture = shading == PT_SHADING_NONE ? held->target.ids : held->target.pixels;
    variant->image_hash = hash_picture(variant->image_hash, picture, &held->target);
    if (!ref) return PT_OK;

    const uint64_t before = wrong_pixels(&variant->tally);
    status = reference_check(ref, &held->target, &counted.settings, &variant->tally, err);
    note_wrong_pixels(variant, frame, wrong_pixels(&variant->tally) - before);
    return status;
}

static pt_status check_peer(const trial *held, entrant *other, uint32_t frame, reference *ref,
                            pt_error *err) {
    if (!ref || !entrant_is_checked(other)) return PT_OK;
    pt_status status = peer_wake(other->peer, err);
    if (status) return status;
    pt_target picture = {.size = held->target.size, .stride = held->target.size.width};
    pt_shading shading = (pt_shading)other->config.shading;
    if (shading == PT_SHADING_NONE) shading = PT_SHADING_FLAT;
    if (other->planned->peer->output == PEER_OUTPUT_IDS) shading = PT_SHADING_NONE;
    *(shading == PT_SHADING_NONE ? &picture.ids : &picture.pixels) = held->target.pixels;
    reference_blank(&picture);
    peer_draw(other->peer, frame);
    peer_read(other->peer, held->target.pixels);
    peer_rest(other->peer);
    const uint64_t before = other->likeness.unlike;
    status = reference_check_peer(ref, &picture, shading, &other->likeness, err);
    note_wrong_pixels(other, frame, other->likeness.unlike - before);
    return status;
}

static pt_status aim(const trial *held, reference *ref, uint32_t frame, pt_error *err) {
    return reference_set_frame(ref, &held->work->frames[frame], held->target.size, held->limits,
                               err);
}

pt_status trial_check(trial *held, reference *ref, pt_error *err) {
    const uint32_t frame_count = held->work->frame_count;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        pt_status status = ref ? aim(held, ref, frame, err) : PT_OK;
        for (uint32_t i = 0; !status && i < held->members->count; i++) {
            entrant *checked = &held->entrants[i];
            status = held->progress.report(held->progress.context, ref ? "verifying" : "counting",
                                           (double)frame / frame_count, err);
            if (status) return status;
            status = checked->planned->peer ? check_peer(held, checked, frame, ref, err)
                                            : check_variant(held, checked, frame, ref, err);
        }
        if (status)
            return fail_at(err, status, "frame %u", workload_frame_number(held->work, frame));
    }
    return PT_OK;
}

pt_status trial_save_differences(const trial *held, const entrant *variant, reference *ref,
                                 const char *path, pt_error *err) {
    const pt_size size = held->target.size;
    uint32_t *marked = calloc((size_t)size.width * size.height, sizeof *marked);
    if (!marked) return fail_no_memory(err);
    pt_status status = aim(held, ref, variant->worst_frame, err);
    if (!status) status = draw_picture(held, variant, variant->worst_frame, err);
    const pt_settings settings = timed_frame(held, variant).settings;
    if (!status) status = reference_draw_differences(ref, &held->target, &settings, marked, err);
    if (!status) status = image_write_png(path, marked, size, 0, err);
    free(marked);
    return status;
}
