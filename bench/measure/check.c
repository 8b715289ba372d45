// The untimed pass of a trial: hashes, counters and the reference's judgement.
#include "bench/measure/trial.h"

#include "bench/measure/build_pair.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"
#include "scenes/base/png.h"

#define XXH_INLINE_ALL
#include <stdio.h>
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

// The colours come from the very call that is timed, and the ids and depths from another.
static pt_status draw_picture(const trial *current, const measurement *variant, uint32_t frame,
                              pt_error *err) {
    pt_frame job = timed_frame(current, variant);
    reference_blank(&current->target);
    pt_status status = workload_render(current->work, frame, current->renderer, job, err);
    if (!status && current->target.ids) {
        job.target.ids = current->target.ids;
        job.target.depths = current->target.depths;
        job.settings.shading = PT_SHADING_NONE;
        status = workload_render(current->work, frame, current->renderer, job, err);
    }
    pt_renderer_rest(current->renderer);
    return status;
}

static void note_wrong_pixels(measurement *checked, uint32_t frame, uint64_t count) {
    if (count <= checked->worst_pixels) return;
    checked->worst_pixels = count;
    checked->worst_frame = frame;
}

static pt_status check_variant(const trial *current, measurement *variant, uint32_t frame,
                               reference *ref, pt_error *err) {
    pt_frame counted = timed_frame(current, variant);
    counted.counters = &variant->counters;
    pt_status status = workload_render(current->work, frame, current->renderer, counted, err);
    if (!status) status = draw_picture(current, variant, frame, err);
    if (status) return status;

    const pt_shading shading = counted.settings.shading;
    const uint32_t *picture =
        shading == PT_SHADING_NONE ? current->target.ids : current->target.pixels;
    variant->image_hash = hash_picture(variant->image_hash, picture, &current->target);
    if (!ref) return PT_OK;

    const uint64_t before = wrong_pixels(&variant->tally);
    status = reference_check(ref, &current->target, &counted.settings, &variant->tally, err);
    note_wrong_pixels(variant, frame, wrong_pixels(&variant->tally) - before);
    return status;
}

static pt_status check_peer(const trial *current, measurement *other, uint32_t frame,
                            reference *ref, pt_error *err) {
    if (!ref || !measurement_is_checked(other)) return PT_OK;
    pt_status status = peer_wake(other->peer, err);
    if (status) return status;
    pt_target picture = {.size = current->target.size, .stride = current->target.size.width};
    pt_shading shading = (pt_shading)other->config.shading;
    if (shading == PT_SHADING_NONE) shading = PT_SHADING_FLAT;
    if (other->planned->peer->output == PEER_OUTPUT_IDS) shading = PT_SHADING_NONE;
    *(shading == PT_SHADING_NONE ? &picture.ids : &picture.pixels) = current->target.pixels;
    reference_blank(&picture);
    peer_draw(other->peer, frame);
    peer_read(other->peer, current->target.pixels);
    peer_rest(other->peer);
    const uint64_t before = other->peer_tally.unlike;
    status = reference_check_peer(ref, &picture, shading, &other->peer_tally, err);
    note_wrong_pixels(other, frame, other->peer_tally.unlike - before);
    return status;
}

static pt_status aim(const trial *current, reference *ref, uint32_t frame, pt_error *err) {
    return reference_set_frame(ref, &current->work->frames[frame], current->target.size,
                               current->limits, err);
}

static pt_status report_preparing(void *context, double done, pt_error *err) {
    const progress_callback *progress = context;
    char activity[32];
    (void)snprintf(activity, sizeof activity, "preparing (%.0f%%)", 100 * done);
    return progress->report(progress->context, activity, 0, err);
}

static pt_status prepare_variants(trial *current, pt_error *err) {
    const pt_preparation_progress progress = {report_preparing, &current->progress};
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < current->members->variant_count; i++) {
        measurement *next = &current->measurements[i];
        if (next->planned->in_other_build) continue;
        status = pt_prepare_variant(current->renderer, current->work->source->world,
                                    next->planned->variant, &progress, &next->preparation, err);
    }
    return status;
}

pt_status trial_check(trial *current, reference *ref, pt_error *err) {
    const pt_status prepared = prepare_variants(current, err);
    if (prepared) return prepared;
    const double start = seconds_now();
    const uint32_t frame_count = current->work->frame_count;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        pt_status status = ref ? aim(current, ref, frame, err) : PT_OK;
        for (uint32_t i = 0; !status && i < current->members->count; i++) {
            measurement *checked = &current->measurements[i];
            if (checked->planned->in_other_build) continue;
            status =
                current->progress.report(current->progress.context, ref ? "verifying" : "counting",
                                         (double)frame / frame_count, err);
            if (status) return status;
            status = checked->planned->peer ? check_peer(current, checked, frame, ref, err)
                                            : check_variant(current, checked, frame, ref, err);
        }
        if (status)
            return fail_at(err, status, "frame %u", workload_frame_number(current->work, frame));
    }
    return current->builds ? build_pair_check(current, seconds_now() - start, err) : PT_OK;
}

pt_status trial_save_differences(const trial *current, const measurement *variant, reference *ref,
                                 const char *path, pt_error *err) {
    if (variant->planned->in_other_build)
        return build_pair_save_differences(current, variant, path, err);
    const pt_size size = current->target.size;
    uint32_t *marked = calloc((size_t)size.width * size.height, sizeof *marked);
    if (!marked) return fail_no_memory(err);
    pt_status status = aim(current, ref, variant->worst_frame, err);
    if (!status) status = draw_picture(current, variant, variant->worst_frame, err);
    const pt_settings settings = timed_frame(current, variant).settings;
    if (!status) status = reference_draw_differences(ref, &current->target, &settings, marked, err);
    if (!status) status = image_write_png(path, marked, size, 0, err);
    free(marked);
    return status;
}
