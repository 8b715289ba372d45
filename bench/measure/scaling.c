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

// What the scheduler would hand out to one number of workers.
typedef struct replay {
    uint32_t tile_count;
    uint32_t tasks_per_view; // Its tiles, or 1 if it is drawn whole.
    double *tiles, *spare;   // The costs of the latest view, and room for as many.
    double *tasks;           // Those of a call.
} replay;

static bool start_replay(replay *out, scaling_estimate *estimate, const pt_renderer *renderer,
                         const pt_frame *job, uint32_t view_count) {
    const pt_size size = job->target.size;
    const pt_sharing sharing = pt_share_frames(renderer, size, view_count, estimate->workers);
    const pt_size tile = job->settings.tile.width ? job->settings.tile : sharing.tile;
    *estimate = (scaling_estimate){estimate->workers, tile, 0};
    const uint32_t count = ((size.width + tile.width - 1) / tile.width) *
                           ((size.height + tile.height - 1) / tile.height);
    *out = (replay){.tile_count = count, .tasks_per_view = sharing.whole ? 1 : count};
    out->tiles =
        calloc(2 * (size_t)count + (size_t)out->tasks_per_view * view_count, sizeof(double));
    if (!out->tiles) return false;
    out->spare = out->tiles + count;
    out->tasks = out->spare + count;
    return true;
}

static void set_tasks(const replay *of, uint32_t view) {
    double *tasks = &of->tasks[(size_t)view * of->tasks_per_view];
    memset(tasks, 0, of->tasks_per_view * sizeof *tasks);
    for (uint32_t i = 0; i < of->tile_count; i++) tasks[i % of->tasks_per_view] += of->tiles[i];
}

// The machine's speed drifts, so a frame is timed for all the estimates before the next is. Those
// with the same tile share its costs.
static pt_status measure_view(const workload *work, uint32_t frame, pt_renderer *renderer,
                              pt_frame job, const scaling_estimate *estimates,
                              const replay *replays, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < SCALING_ESTIMATES; i++) {
        const replay *own = &replays[i];
        const pt_size before = job.settings.tile;
        job.settings.tile = estimates[i].tile;
        job.tile_seconds = own->spare;
        if (i && memcmp(&before, &job.settings.tile, sizeof before) == 0)
            memcpy(own->tiles, own[-1].tiles, own->tile_count * sizeof *own->tiles);
        else
            status = measure_tiles(work, frame, renderer, job, own->tile_count, own->tiles, err);
    }
    return status;
}

pt_status estimate_scaling(const workload *work, pt_renderer *renderer, pt_frame job,
                           uint32_t view_count, scaling_estimate estimates[SCALING_ESTIMATES],
                           pt_error *err) {
    replay replays[SCALING_ESTIMATES] = {0};
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < SCALING_ESTIMATES; i++)
        if (!start_replay(&replays[i], &estimates[i], renderer, &job, view_count))
            status = fail_no_memory(err);
    const uint32_t calls = (work->frame_count + view_count - 1) / view_count;
    for (uint32_t call = 0; !status && call < calls; call++) {
        for (uint32_t view = 0; !status && view < view_count; view++) {
            const uint32_t frame = (call * view_count + view) % work->frame_count;
            status = measure_view(work, frame, renderer, job, estimates, replays, err);
            for (size_t i = 0; i < SCALING_ESTIMATES; i++) set_tasks(&replays[i], view);
        }
        for (size_t i = 0; !status && i < SCALING_ESTIMATES; i++) {
            const double seconds = pt_replay_schedule(
                replays[i].tasks, replays[i].tasks_per_view * view_count, estimates[i].workers);
            if (seconds < 0) status = fail_no_memory(err);
            estimates[i].mean_ms += seconds * 1000 / calls / view_count;
        }
    }
    for (size_t i = 0; i < SCALING_ESTIMATES; i++) free(replays[i].tiles);
    return status;
}
