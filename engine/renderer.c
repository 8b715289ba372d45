// Shares the tiles of one or more views among the workers.
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/settings.h"
#include "engine/threads/pool.h"
#include "engine/threads/schedule.h"
#include "engine/tile/worker.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

struct pt_renderer {
    pt_placement placement;
    pt_pool *pool;
    pt_schedule schedule;
    pt_worker *workers;
    // The call in progress. Its tiles are numbered view by view.
    pt_view *views;
    uint32_t view_count, view_capacity;
    pthread_mutex_t counters_lock; // Views may share their counters, and workers their views.
    atomic_bool out_of_memory;
};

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

static const pt_view *view_of_tile(const pt_renderer *renderer, uint32_t tile) {
    uint32_t low = 0;
    for (uint32_t high = renderer->view_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(renderer->views[middle].first_tile <= tile ? &low : &high) = middle;
    }
    return &renderer->views[low];
}

static void render_tile(pt_renderer *renderer, pt_worker *worker, uint32_t tile) {
    const pt_view *view = &worker->view;
    const double start = view->profiling ? pt_seconds() : 0;
    const double walked_before = worker->profile.traversal_seconds;
    view->render_tile(worker, pt_tile_rect(view, tile));
    if (view->counters) {
        pthread_mutex_lock(&renderer->counters_lock);
        add_counters(view->counters, &worker->walk.counters);
        pthread_mutex_unlock(&renderer->counters_lock);
    }
    if (!view->profiling) return;
    const double seconds = pt_seconds() - start;
    worker->profile.fill_seconds += seconds - (worker->profile.traversal_seconds - walked_before);
    worker->profile.tiles++;
    if (view->tile_seconds) view->tile_seconds[tile] += seconds;
}

static void render_tiles(pt_renderer *renderer, pt_worker *worker) {
    const pt_view *current = NULL;
    for (uint32_t queues_emptied = 0, tile;
         pt_schedule_claim(&renderer->schedule, worker->index, &queues_emptied, &tile);) {
        const pt_view *view = view_of_tile(renderer, tile);
        if (view != current) pt_worker_begin(worker, view);
        current = view;
        worker->walk.counters = (pt_counters){0};
        render_tile(renderer, worker, tile - view->first_tile);
    }
}

static void run_worker(void *context, uint32_t index) {
    pt_renderer *renderer = context;
    if (setjmp(renderer->workers[index].walk.scratch.out_of_memory) == 0)
        render_tiles(renderer, &renderer->workers[index]);
    else
        atomic_store(&renderer->out_of_memory, true);
}

static void run_and_profile(pt_renderer *renderer, pt_worker_profile *sums) {
    const uint32_t count = renderer->schedule.worker_count;
    for (uint32_t i = 0; i < count; i++) renderer->workers[i].profile = (pt_worker_profile){0};
    const double start = pt_seconds();
    pt_pool_run(renderer->pool);
    const double seconds = pt_seconds() - start;
    for (uint32_t i = 0; i < count; i++) {
        const pt_worker_profile *part = &renderer->workers[i].profile;
        sums[i].traversal_seconds += part->traversal_seconds;
        sums[i].fill_seconds += part->fill_seconds;
        sums[i].waiting_seconds += seconds - part->traversal_seconds - part->fill_seconds;
        sums[i].tiles += part->tiles;
    }
}

static pt_status make_views(pt_renderer *renderer, const pt_frame *frames, uint32_t count,
                            pt_error *err) {
    if (count > renderer->view_capacity) {
        pt_view *views = reallocarray(renderer->views, count, sizeof *views);
        if (!views) return PT_OUT_OF_MEMORY(err);
        renderer->views = views;
        renderer->view_capacity = count;
    }
    // The more views there are, the fewer workers have to share each.
    const uint32_t sharers =
        (renderer->schedule.worker_count * PT_TILES_PER_WORKER - 1) / count / PT_TILES_PER_WORKER +
        1;
    uint32_t tiles = 0;
    for (uint32_t i = 0; i < count; i++) {
        pt_view *view = &renderer->views[i];
        pt_error cause;
        const pt_status status = pt_view_from_frame(renderer, &frames[i], sharers, view, &cause);
        if (status && count > 1) return PT_FAIL(err, status, "frame %u: %s", i, cause.message);
        if (status) return PT_FAIL(err, status, "%s", cause.message);
        view->first_tile = tiles;
        view->profiling = frames[0].workers || view->tile_seconds;
        if (__builtin_add_overflow(tiles, pt_tile_count(view), &tiles))
            return PT_REFUSE(err, "the frames have over 2^32 tiles; draw fewer at a time");
    }
    renderer->view_count = count;
    pt_schedule_distribute(&renderer->schedule, tiles);
    return PT_OK;
}

// Out of line, since compilers move arithmetic across a change of the environment.
__attribute__((noinline)) static pt_status
render_frames(pt_renderer *renderer, const pt_frame *frames, uint32_t count, pt_error *err) {
    const pt_status status = make_views(renderer, frames, count, err);
    if (status) return status;
    if (frames[0].workers)
        run_and_profile(renderer, frames[0].workers);
    else
        pt_pool_run(renderer->pool);
    return atomic_exchange(&renderer->out_of_memory, false) ? PT_OUT_OF_MEMORY(err) : PT_OK;
}

pt_status pt_render_frames(pt_renderer *renderer, const pt_frame *frames, uint32_t count,
                           pt_error *err) {
    if (!count) return PT_OK;
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const pt_status status = render_frames(renderer, frames, count, err);
    fesetenv(&callers);
    return status;
}

pt_status pt_render(pt_renderer *renderer, const pt_frame *frame, pt_error *err) {
    return pt_render_frames(renderer, frame, 1, err);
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
    renderer->counters_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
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
        pt_worker_free(&renderer->workers[i]);
    free(renderer->workers);
    free(renderer->views);
    pthread_mutex_destroy(&renderer->counters_lock);
    pt_schedule_free(&renderer->schedule);
    pt_placement_free(&renderer->placement);
    free(renderer);
}

void pt_renderer_rest(pt_renderer *renderer) { pt_pool_rest(renderer->pool); }

pt_topology pt_renderer_topology(const pt_renderer *renderer) {
    return renderer->placement.summary;
}
