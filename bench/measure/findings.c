#include "bench/measure/findings.h"

#include "bench/results/layout.h"
#include "bench/verify/overlaps.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

__attribute__((format(printf, 3, 4))) static pt_status warn(const experiment *setup, pt_error *err,
                                                            const char *format, ...) {
    char *line;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    if (length < 0) return fail_no_memory(err);
    const pt_status status = setup->warn(setup->progress.context, line, err);
    free(line);
    return status;
}

static pt_status report_wrong_variant(const experiment *setup, const trial *current,
                                      const measurement *variant, reference *ref, pt_error *err) {
    const char *folder;
    pt_status status = setup->find_differences_folder(setup->progress.context, &folder, err);
    if (status) return status;
    const path_text file = layout_differences_path(folder, &variant->config);
    const char *path = file.text;
    status = trial_save_differences(current, variant, ref, path, err);
    if (status) return status;
    const uint32_t frame = workload_frame_number(current->work, variant->worst_frame);
    char holes[200] = "";
    if (variant->tally.holes)
        (void)snprintf(holes, sizeof holes,
                       "; %" PRIu64
                       " of them are holes that the variant left and repair filled in, "
                       "which `render --frame %u --overlay repairs` shows",
                       variant->tally.holes, frame);
    return warn(setup, err, "%s: %" PRIu64 " wrong pixels, most in frame %u%s; see %s",
                config_describe(&variant->config, CONFIG_ALL).text, wrong_pixels(&variant->tally),
                frame, holes, path);
}

static pt_status report_peer(const experiment *setup, const measurement *other, pt_error *err) {
    const result_config *config = &other->config;
    if (other->declined)
        return warn(setup, err, "%s: %s cannot do the same work and is not timed: %s",
                    config->scene, config->renderer, other->declined);
    if (!measurement_is_wrong(other)) return PT_OK;
    return warn(setup, err, "%s: %.2f%% of the pixels are unlike the reference's",
                config_describe(config, CONFIG_ALL).text,
                100.0 * (double)other->peer_tally.unlike / (double)other->peer_tally.pixels);
}

// `run` has no reference, but holes still show: rounding leaves few pixels to be repaired.
static pt_status report_holes(const experiment *setup, const trial *current,
                              const measurement *variant, pt_error *err) {
    const double most_from_rounding = 0.001;
    const pt_size size = variant->config.size;
    const double share = (double)variant->counters.pixels_repaired /
                         ((double)size.width * size.height * current->work->frame_count);
    if (share <= most_from_rounding) return PT_OK;
    return warn(setup, err,
                "%s: %s left holes in %.1f%% of the pixels, and its times include repairing them; "
                "it may skip portals, which `portalbench verify` checks",
                variant->config.scene, variant->config.renderer, 100 * share);
}

static pt_status report_other_build(const experiment *setup, const trial *current, pt_error *err) {
    pt_status status = PT_OK;
    if (current->other_scene_hash != current->scene_hash)
        status = warn(setup, err,
                      "%s: the builds make different cells, surfaces or paths of it; both draw "
                      "this build's path",
                      current->measurements->config.scene);
    const pt_size tile = current->other_default_tile;
    for (uint32_t i = 0; !status && i < current->members->variant_count; i++) {
        const measurement *next = &current->measurements[i];
        const pt_size own = next->config.tile;
        if (next->planned->has_default_tile &&
            (tile.width != own.width || tile.height != own.height))
            return warn(setup, err,
                        "the other build draws with its own default tile, %ux%u, though its rows "
                        "show this build's, %ux%u",
                        tile.width, tile.height, own.width, own.height);
    }
    return status;
}

pt_status report_overlap(const experiment *setup, const scene *source, pt_error *err) {
    cell_overlap overlap;
    const pt_status status = find_cell_overlap(source, &overlap, err);
    return overlap.found ? warn(setup, err, "%s: %s", source->name, overlap.description) : status;
}

// Where cells overlap, a picture that differs from the reference says nothing about a variant.
static pt_status refuse_to_blame_for_overlap(const trial *current, pt_error *err) {
    bool differs = false;
    for (uint32_t i = 0; i < current->members->variant_count; i++)
        differs |= measurement_is_wrong(&current->measurements[i]);
    cell_overlap overlap = {0};
    const pt_status status =
        differs ? find_cell_overlap(current->work->source, &overlap, err) : PT_OK;
    if (!overlap.found) return status;
    return fail_with(err, PT_BAD_ARGUMENT, "the pictures cannot be checked, because %s",
                     overlap.description);
}

pt_status report_findings(const experiment *setup, const trial *current, reference *ref,
                          pt_error *err) {
    pt_status status = refuse_to_blame_for_overlap(current, err);
    if (!status && setup->job != TASK_VERIFY &&
        pt_renderer_topology(current->renderer).binding_refused)
        status = warn(setup, err, "the system refused to bind the threads, so times may scatter");
    if (!status && current->builds) status = report_other_build(setup, current, err);
    for (uint32_t i = 0; !status && i < current->members->count; i++) {
        const measurement *next = &current->measurements[i];
        if (next->planned->peer)
            status = report_peer(setup, next, err);
        else if (measurement_is_wrong(next))
            status = report_wrong_variant(setup, current, next, ref, err);
        else if (setup->job == TASK_RUN)
            status = report_holes(setup, current, next, err);
        if (!status && next->counters.cutoffs)
            status = warn(setup, err, CUTOFF_WARNING, next->config.scene, setup->limits.depth,
                          setup->limits.bounces);
    }
    return status;
}
