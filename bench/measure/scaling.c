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

// Leaves what the scheduler hands out for one view: its tiles, or their sum if it is drawn whole.
static void copy_tasks(const double *tiles, uint32_t tile_count, bool whole, double *tasks) {
    if (whole) *tasks = 0;
    for (uint32_t i = 0; i < tile_count; i++)
        tasks[whole ? 0 : i] = (whole ? *tasks : 0) + tiles[i];
}

pt_status estimate_scaling(const workload *work, pt_renderer *renderer, pt_frame job,
                           uint32_t view_count, uint32_t worker_count, scaling_estimate *out,
                           pt_error *err) {
    const pt_size size = job.target.size;
    const pt_sharing sharing = pt_share_frames(renderer, size, view_count, worker_count);
    if (!job.settings.tile.width) job.settings.tile = sharing.tile;
    const pt_size tile = job.settings.tile;
    const uint32_t tile_count = ((size.width + tile.width - 1) / tile.width) *
                                ((size.height + tile.height - 1) / tile.height);
    const size_t tasks_per_view = sharing.whole ? 1 : tile_count,
                 task_count = tasks_per_view * view_count;
    double *fastest = calloc(2 * (size_t)tile_count + task_count, sizeof *fastest);
    if (!fastest) return fail_no_memory(err);
    job.tile_seconds = fastest + tile_count;
    double *tasks = job.tile_seconds + tile_count;
    *out = (scaling_estimate){.tile = tile};
    const uint32_t calls = (work->frame_count + view_count - 1) / view_count;
    pt_status status = PT_OK;
    for (uint32_t call = 0; !status && call < calls; call++) {
        for (uint32_t i = 0; !status && i < view_count; i++) {
            const uint32_t frame = (call * view_count + i) % work->frame_count;
            status = measure_tiles(work, frame, renderer, job, tile_count, fastest, err);
            copy_tasks(fastest, tile_count, sharing.whole, &tasks[i * tasks_per_view]);
        }
        const double seconds = pt_replay_schedule(tasks, (uint32_t)task_count, worker_count);
        if (seconds < 0) status = fail_no_memory(err);
        out->mean_ms += seconds * 1000 / calls / view_count;
    }
    free(fastest);
    return status;
}
