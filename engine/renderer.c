// Shares a frame's tiles among the workers.
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/threads/pool.h"
#include "engine/threads/schedule.h"
#include "engine/view.h"

#include <stdlib.h>

struct pt_renderer {
    pt_placement placement;
    pt_pool *pool;
    pt_schedule schedule;
    pt_worker *workers;
    // The frame in progress.
    pt_view view;
    uint32_t tile_columns;
    double *tile_seconds;
    atomic_bool out_of_memory;
};

static pt_rect tile_rect(const pt_renderer *renderer, uint32_t tile) {
    const pt_size size = renderer->view.tile, frame = renderer->view.target.size;
    const int32_t left = (int32_t)(tile % renderer->tile_columns * size.width);
    const int32_t top = (int32_t)(tile / renderer->tile_columns * size.height);
    return pt_rect_of(left, top, lesser_int(left + (int32_t)size.width, (int32_t)frame.width),
                      lesser_int(top + (int32_t)size.height, (int32_t)frame.height));
}

static void render_tile(pt_renderer *renderer, pt_worker *worker, uint32_t tile) {
    pt_tile_open(worker, tile_rect(renderer, tile));
    worker->view.render_tile(worker);
    pt_tile_close(worker);
}

static void profile_tile(pt_renderer *renderer, pt_worker *worker, uint32_t tile) {
    const double start = pt_seconds(), walked_before = worker->profile.traversal_seconds;
    render_tile(renderer, worker, tile);
    const double seconds = pt_seconds() - start;
    worker->profile.fill_seconds += seconds - (worker->profile.traversal_seconds - walked_before);
    worker->profile.tiles++;
    if (renderer->tile_seconds) renderer->tile_seconds[tile] += seconds;
}

static void render_tiles(pt_renderer *renderer, pt_worker *worker) {
    uint32_t queues_emptied = 0, tile;
    if (!pt_schedule_claim(&renderer->schedule, worker->index, &queues_emptied, &tile)) return;
    pt_worker_begin(worker, &renderer->view);
    do (worker->view.profiling ? profile_tile : render_tile)(renderer, worker, tile);
    while (pt_schedule_claim(&renderer->schedule, worker->index, &queues_emptied, &tile));
}

static void run_worker(void *context, uint32_t index) {
    pt_renderer *renderer = context;
    if (setjmp(renderer->workers[index].walk.out_of_memory) == 0)
        render_tiles(renderer, &renderer->workers[index]);
    else
        atomic_store(&renderer->out_of_memory, true);
}

static void add_counters(pt_counters *sum, const pt_counters *part) {
    sum->cell_visits += part->cell_visits;
    sum->frustum_tests += part->frustum_tests;
    sum->polygons_drawn += part->polygons_drawn;
    sum->portals_drawn += part->portals_drawn;
    sum->polygon_clips += part->polygon_clips;
    sum->pixels_depth_tested += part->pixels_depth_tested;
    sum->pixels_written += part->pixels_written;
    sum->pixels_repaired += part->pixels_repaired;
    sum->cutoffs += part->cutoffs;
    sum->widenings += part->widenings;
}

static void add_profile(pt_worker_profile *sum, const pt_worker_profile *part,
                        double frame_seconds) {
    sum->traversal_seconds += part->traversal_seconds;
    sum->fill_seconds += part->fill_seconds;
    sum->waiting_seconds += frame_seconds - part->traversal_seconds - part->fill_seconds;
    sum->tiles += part->tiles;
}

static void run_and_report(pt_renderer *renderer, const pt_frame *frame) {
    const uint32_t count = renderer->schedule.worker_count;
    for (uint32_t i = 0; i < count; i++) {
        renderer->workers[i].walk.counters = (pt_counters){0};
        renderer->workers[i].profile = (pt_worker_profile){0};
    }
    const double start = pt_seconds();
    pt_pool_run(renderer->pool);
    const double seconds = pt_seconds() - start;
    for (uint32_t i = 0; i < count; i++) {
        if (frame->counters) add_counters(frame->counters, &renderer->workers[i].walk.counters);
        if (frame->workers) add_profile(&frame->workers[i], &renderer->workers[i].profile, seconds);
    }
}

pt_status pt_render(pt_renderer *renderer, const pt_frame *frame, pt_error *err) {
    const pt_status status = pt_view_from_frame(renderer, frame, &renderer->view, err);
    if (status) return status;
    const pt_size size = frame->target.size, tile = renderer->view.tile;
    renderer->tile_columns = (size.width + tile.width - 1) / tile.width;
    renderer->tile_seconds = frame->tile_seconds;
    pt_schedule_distribute(&renderer->schedule,
                           renderer->tile_columns *
                               ((size.height + tile.height - 1) / tile.height));
    if (frame->counters || frame->workers)
        run_and_report(renderer, frame);
    else
        pt_pool_run(renderer->pool);
    return atomic_exchange(&renderer->out_of_memory, false) ? PT_OUT_OF_MEMORY(err) : PT_OK;
}

static pt_status start_workers(pt_renderer *renderer, const pt_options *options, pt_error *err) {
    const pt_status status = pt_placement_plan(options, &renderer->placement, err);
    if (status) return status;
    const uint32_t count = renderer->placement.summary.thread_count;
    renderer->workers = aligned_alloc(_Alignof(pt_worker), count * sizeof(pt_worker));
    if (!renderer->workers) return PT_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < count; i++) renderer->workers[i] = (pt_worker){.index = i};
    if (!pt_schedule_create(&renderer->schedule, count)) return PT_OUT_OF_MEMORY(err);
    return pt_pool_create(&renderer->placement, run_worker, renderer, &renderer->pool, err);
}

pt_status pt_renderer_create(const pt_options *options, pt_renderer **out, pt_error *err) {
    *out = NULL;
    const pt_options wanted = options ? *options : (pt_options){0};
    if (wanted.thread_count > PT_MAX_THREADS)
        return PT_REFUSE(err, "thread_count is %u; expected at most %d", wanted.thread_count,
                         PT_MAX_THREADS);
    if ((unsigned)wanted.binding > PT_BIND_NONE)
        return PT_REFUSE(err, "binding is not one of its enum's values");
    pt_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) return PT_OUT_OF_MEMORY(err);
    const pt_status status = start_workers(renderer, &wanted, err);
    if (status)
        pt_renderer_destroy(renderer);
    else
        *out = renderer;
    return status;
}

void pt_renderer_destroy(pt_renderer *renderer) {
    if (!renderer) return;
    pt_pool_destroy(renderer->pool);
    for (uint32_t i = 0; i < renderer->schedule.worker_count; i++)
        pt_walk_free(&renderer->workers[i].walk);
    free(renderer->workers);
    pt_schedule_free(&renderer->schedule);
    pt_placement_free(&renderer->placement);
    free(renderer);
}

void pt_renderer_rest(pt_renderer *renderer) { pt_pool_rest(renderer->pool); }

pt_topology pt_renderer_topology(const pt_renderer *renderer) {
    return renderer->placement.summary;
}
