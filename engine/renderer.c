// Shares the tiles of one or more views among the workers.
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/settings.h"
#include "engine/threads/pool.h"
#include "engine/threads/prepare.h"
#include "engine/threads/schedule.h"
#include "engine/tile/worker.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

// A task is what the schedule hands out: a tile, or a whole view. They are numbered view by view.
struct pt_renderer {
    pt_placement placement;
    pt_options options;
    pt_pool *pool;        // NULL if the host runs the work.
    uint32_t stack_depth; // The longest line of sight that its stacks have room for.
    pt_schedule schedule;
    pt_worker *workers;
    // The call in progress.
    const pt_frame *frames;
    double all_pixels;
    pt_view *views;
    uint32_t
        *first_tasks; // By view. Until they are summed: how many it has, or 0 if it is refused.
    uint32_t view_count, view_capacity;
    _Atomic uint64_t next_view;    // To be resolved.
    pthread_mutex_t counters_lock; // Views may share their counters, and workers their views.
    atomic_bool out_of_memory;
};

enum { VIEWS_PER_CLAIM = 16 };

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

static uint32_t view_of_task(const pt_renderer *renderer, uint32_t task) {
    uint32_t low = 0;
    for (uint32_t high = renderer->view_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(renderer->first_tasks[middle] <= task ? &low : &high) = middle;
    }
    return low;
}

static void render_tile(pt_renderer *renderer, pt_worker *worker, uint32_t tile) {
    const pt_view *view = &worker->view;
    const double start = view->profiling ? pt_seconds() : 0;
    const double walked_before = worker->profile.traversal_seconds;
    worker->walk.counters = (pt_counters){0};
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
    uint32_t current = UINT32_MAX;
    for (uint32_t queues_emptied = 0, task;
         pt_schedule_claim(&renderer->schedule, worker->index, &queues_emptied, &task);) {
        const uint32_t index = view_of_task(renderer, task);
        const pt_view *view = &renderer->views[index];
        if (index != current) pt_worker_begin(worker, view);
        current = index;
        const uint32_t first = task - renderer->first_tasks[index];
        const uint32_t end = view->is_whole ? pt_tile_count(view) : first + 1;
        for (uint32_t tile = first; tile < end; tile++) render_tile(renderer, worker, tile);
    }
}

static void run_worker(void *context, uint32_t index) {
    pt_renderer *renderer = context;
    if (setjmp(renderer->workers[index].walk.scratch.out_of_memory) == 0)
        render_tiles(renderer, &renderer->workers[index]);
    else
        atomic_store(&renderer->out_of_memory, true);
}

typedef struct hosted_job {
    pt_job *job;
    void *context;
} hosted_job;

static void run_hosted(void *context, uint32_t index) {
    const hosted_job *hosted = context;
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    hosted->job(hosted->context, index);
    fesetenv(&hosts);
}

static void run_on_all(pt_renderer *renderer, pt_job *job, void *context) {
    if (renderer->pool)
        pt_pool_run(renderer->pool, job, context);
    else
        renderer->options.parallel_for(renderer->options.host, renderer->schedule.worker_count,
                                       run_hosted, &(hosted_job){job, context});
}

static void run_and_profile(pt_renderer *renderer, pt_worker_profile *sums) {
    const uint32_t count = renderer->schedule.worker_count;
    for (uint32_t i = 0; i < count; i++) renderer->workers[i].profile = (pt_worker_profile){0};
    const double start = pt_seconds();
    run_on_all(renderer, run_worker, renderer);
    const double seconds = pt_seconds() - start;
    for (uint32_t i = 0; i < count; i++) {
        const pt_worker_profile *part = &renderer->workers[i].profile;
        sums[i].traversal_seconds += part->traversal_seconds;
        sums[i].fill_seconds += part->fill_seconds;
        sums[i].waiting_seconds += seconds - part->traversal_seconds - part->fill_seconds;
        sums[i].tiles += part->tiles;
    }
}

// The walk recurses, so stacks are sized for the limit on depth. A higher one takes new threads.
static pt_status start_pool(pt_renderer *renderer, uint32_t depth, pt_error *err) {
#if defined(PT_SANITIZED) || !defined(__OPTIMIZE__)
    enum { BASE_BYTES = 2 << 20, BYTES_PER_PORTAL = 2048 };
#else
    enum { BASE_BYTES = 256 << 10, BYTES_PER_PORTAL = 768 };
#endif
    if (renderer->options.parallel_for || depth <= renderer->stack_depth) return PT_OK;
    pt_pool *pool;
    const pt_status status = pt_pool_create(
        &renderer->placement, BASE_BYTES + (size_t)BYTES_PER_PORTAL * depth, &pool, err);
    if (status) return status;
    pt_pool_destroy(renderer->pool);
    renderer->pool = pool;
    renderer->stack_depth = depth;
    return PT_OK;
}

static pt_status resolve_view(pt_renderer *renderer, uint32_t index, pt_error *err) {
    pt_view *view = &renderer->views[index];
    const pt_status status =
        pt_view_from_frame(renderer, &renderer->frames[index], renderer->all_pixels, view, err);
    view->profiling = renderer->frames[0].workers || renderer->frames[index].tile_seconds;
    renderer->first_tasks[index] = status ? 0 : view->is_whole ? 1 : pt_tile_count(view);
    return status;
}

// Finding a camera's cell takes a few percent of a small view, so the workers share that too.
static void resolve_views(void *context, uint32_t worker) {
    (void)worker;
    pt_renderer *renderer = context;
    const uint32_t count = renderer->view_count;
    for (uint64_t first; (first = atomic_fetch_add(&renderer->next_view, VIEWS_PER_CLAIM)) < count;)
        for (uint64_t i = first; i < first + VIEWS_PER_CLAIM && i < count; i++)
            (void)resolve_view(renderer, (uint32_t)i, NULL);
}

pt_status pt_prepare_variant(pt_renderer *renderer, const pt_world *world,
                             const pt_variant *variant, const pt_preparation_progress *progress,
                             pt_preparation_cost *cost, pt_error *err) {
    const pt_registered_variant *known = pt_registration_of(variant);
    if (!known) return PT_REFUSE(err, "the variant is not one that this library listed");
    if (!world) return PT_REFUSE(err, "there is no world to prepare");
    const pt_threads threads = {renderer, renderer->schedule.worker_count, run_on_all};
    const pt_status status = pt_prepare_once(threads, world, known, progress, err);
    const pt_prepared *prepared = pt_find_prepared(world, variant);
    if (cost) *cost = prepared ? prepared->cost : (pt_preparation_cost){0};
    return status;
}

static pt_status attach_prepared_data(pt_renderer *renderer, pt_error *err) {
    for (uint32_t i = 0; i < renderer->view_count; i++) {
        const pt_variant *variant = renderer->frames[i].settings.variant;
        pt_view *view = &renderer->views[i];
        if (!variant || !view->traversal->prepare) continue;
        const pt_status status =
            pt_prepare_variant(renderer, view->world, variant, NULL, NULL, err);
        if (status) return status;
        view->prepared = pt_find_prepared(view->world, variant)->data;
    }
    return PT_OK;
}

static pt_status distribute_tasks(pt_renderer *renderer, pt_error *err) {
    uint32_t tasks = 0;
    for (uint32_t i = 0; i < renderer->view_count; i++) {
        const uint32_t own = renderer->first_tasks[i];
        if (!own && renderer->view_count == 1) return resolve_view(renderer, i, err);
        if (!own) {
            pt_error cause;
            const pt_status status = resolve_view(renderer, i, &cause);
            return PT_FAIL(err, status, "frame %u: %s", i, cause.message);
        }
        renderer->first_tasks[i] = tasks;
        if (__builtin_add_overflow(tasks, own, &tasks))
            return PT_REFUSE(err, "the frames have over 2^32 tiles; draw fewer at a time");
    }
    pt_schedule_distribute(&renderer->schedule, tasks);
    return PT_OK;
}

static bool reserve_views(pt_renderer *renderer, uint32_t count) {
    if (count <= renderer->view_capacity) return true;
    free(renderer->views);
    free(renderer->first_tasks);
    renderer->views = calloc(count, sizeof *renderer->views);
    renderer->first_tasks = calloc(count, sizeof *renderer->first_tasks);
    renderer->view_capacity = renderer->views && renderer->first_tasks ? count : 0;
    return renderer->view_capacity;
}

static pt_status make_views(pt_renderer *renderer, const pt_frame *frames, uint32_t count,
                            pt_error *err) {
    if (!reserve_views(renderer, count)) return PT_OUT_OF_MEMORY(err);
    renderer->frames = frames;
    renderer->view_count = count;
    renderer->all_pixels = 0;
    bool goes_deep = false;
    for (const pt_frame *frame = frames; frame < frames + count; frame++) {
        renderer->all_pixels += (double)frame->target.size.width * frame->target.size.height;
        goes_deep |= frame->settings.limits && frame->settings.limits->depth > PT_DEFAULT_DEPTH;
    }
    atomic_store(&renderer->next_view, 0);
    if (count > VIEWS_PER_CLAIM)
        run_on_all(renderer, resolve_views, renderer);
    else
        resolve_views(renderer, 0);
    pt_status status = distribute_tasks(renderer, err);
    if (!status) status = attach_prepared_data(renderer, err);
    return status || !goes_deep ? status : start_pool(renderer, PT_MAX_DEPTH, err);
}

// Out of line, since compilers move arithmetic across a change of the environment.
__attribute__((noinline)) static pt_status
render_frames(pt_renderer *renderer, const pt_frame *frames, uint32_t count, pt_error *err) {
    const pt_status status = make_views(renderer, frames, count, err);
    if (status) return status;
    if (frames[0].workers)
        run_and_profile(renderer, frames[0].workers);
    else
        run_on_all(renderer, run_worker, renderer);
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

static pt_status start_workers(pt_renderer *renderer, pt_error *err) {
    const pt_status status = pt_placement_plan(&renderer->options, &renderer->placement, err);
    if (status) return status;
    if (renderer->options.parallel_for) renderer->placement.summary.binding = PT_BIND_NONE;
    const uint32_t count = renderer->placement.summary.thread_count;
    renderer->workers = aligned_alloc(_Alignof(pt_worker), count * sizeof(pt_worker));
    if (!renderer->workers) return PT_OUT_OF_MEMORY(err);
    for (uint32_t i = 0; i < count; i++) renderer->workers[i] = (pt_worker){.index = i};
    if (!pt_schedule_create(&renderer->schedule, count)) return PT_OUT_OF_MEMORY(err);
    return start_pool(renderer, PT_DEFAULT_DEPTH, err);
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
    renderer->options = wanted;
    const pt_status status = start_workers(renderer, err);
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
    free(renderer->first_tasks);
    pthread_mutex_destroy(&renderer->counters_lock);
    pt_schedule_free(&renderer->schedule);
    pt_placement_free(&renderer->placement);
    free(renderer);
}

void pt_renderer_rest(pt_renderer *renderer) {
    if (renderer->pool) pt_pool_rest(renderer->pool);
}

pt_topology pt_renderer_topology(const pt_renderer *renderer) {
    return renderer->placement.summary;
}
