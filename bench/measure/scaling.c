#include "bench/measure/scaling.h"

#include "scenes/base/failure.h"

#include <stdlib.h>
#include <string.h>

// One interrupted tile would set the whole frame's time, so each counts at its fastest.
enum { PASSES = 3 };

static pt_status measure_tiles(const workload *work, uint32_t frame, pt_renderer *renderer,
                               pt_frame job, uint32_t tile_count, double *fastest, pt_error *err) {
    for (int pass = 0; pass < PASSES; pass++) {
        memset(job.tile_seconds, 0, tile_count * sizeof *job.tile_seconds);
        const pt_status status = workload_render(work, frame, renderer, job, err);
        if (status) return status;
        for (uint32_t i = 0; i < tile_count; i++)
            if (pass == 0 || job.tile_seconds[i] < fastest[i]) fastest[i] = job.tile_seconds[i];
    }
    return PT_OK;
}

pt_status estimate_scaling(const workload *work, pt_renderer *renderer, pt_frame job,
                           uint32_t worker_count, scaling_estimate *out, pt_error *err) {
    const pt_size size = job.target.size;
    if (!job.settings.tile.width) job.settings.tile = pt_default_tile(renderer, size, worker_count);
    const pt_size tile = job.settings.tile;
    const uint32_t tile_count = ((size.width + tile.width - 1) / tile.width) *
                                ((size.height + tile.height - 1) / tile.height);
    double *fastest = calloc(tile_count, 2 * sizeof *fastest);
    if (!fastest) return fail_no_memory(err);
    job.tile_seconds = fastest + tile_count;
    *out = (scaling_estimate){.tile = tile};
    pt_status status = PT_OK;
    for (uint32_t frame = 0; !status && frame < work->frame_count; frame++) {
        status = measure_tiles(work, frame, renderer, job, tile_count, fastest, err);
        const double seconds = pt_replay_schedule(fastest, tile_count, worker_count);
        if (seconds < 0) status = fail_no_memory(err);
        out->mean_ms += seconds * 1000 / work->frame_count;
    }
    free(fastest);
    return status;
}
