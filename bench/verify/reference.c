#include "bench/verify/reference.h"

#include "bench/verify/cut_soup.h"
#include "scenes/base/failure.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { REGION_WIDTH = 256, REGION_HEIGHT = 32 };
enum { PIXELS_PER_THREAD = 16384 }; // Less work than this does not pay for starting one.

typedef struct pass {
    tracer shared;
    const reference *cut;
    region_job *job;
    void *context;
    atomic_uint next_region;
} pass;

struct worker {
    projector *projections;
    route_finder *routes;
    const worker *of_cut; // Its caches serve for the cells of a soup.
    pass *current;
    pthread_t thread;
};

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static uint32_t usable_cpus(void) {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint32_t)CPU_COUNT(&cpus) : 1;
}

static bool create_parts(reference *ref, uint32_t thread_count) {
    ref->surfaces = surface_set_create(ref->source);
    ref->cells = cell_table_create(&ref->source->desc);
    ref->textures = mip_chains_create(&ref->source->desc);
    ref->workers = calloc(thread_count, sizeof *ref->workers);
    if (!ref->surfaces || !ref->cells || !ref->textures || !ref->workers) return false;
    while (ref->worker_count < thread_count) {
        const uint32_t index = ref->worker_count++;
        worker *next = &ref->workers[index];
        next->projections = projector_create(ref->surfaces);
        next->routes = route_finder_create(&ref->source->desc, ref->cells, next->projections);
        next->of_cut = ref->cut ? &ref->cut->workers[index] : NULL;
        if (!next->projections || !next->routes) return false;
    }
    return true;
}

// Takes `cut`, which may be NULL.
static pt_status create(const scene *source, reference *cut, uint32_t thread_count, reference **out,
                        pt_error *err) {
    reference *ref = *out = calloc(1, sizeof *ref);
    if (!ref) {
        reference_destroy(cut);
        return fail_no_memory(err);
    }
    ref->as_read = *source;
    ref->as_read.desc = source->uncut;
    ref->source = cut ? &ref->as_read : source;
    ref->cut = cut;
    const pt_status status =
        create_parts(ref, thread_count)
            ? surface_tree_create(&ref->source->desc, ref->surfaces, ref->cells, &ref->boxes, err)
            : fail_no_memory(err);
    if (status == PT_OK) return PT_OK;
    reference_destroy(ref);
    *out = NULL;
    return status;
}

pt_status reference_create(const scene *source, uint32_t thread_count, reference **out,
                           pt_error *err) {
    if (!thread_count) thread_count = usable_cpus();
    const pt_status status = create(source, NULL, thread_count, out, err);
    return status || !source->soup.count ? status : create(source, *out, thread_count, out, err);
}

void reference_destroy(reference *ref) {
    if (!ref) return;
    reference_destroy(ref->cut);
    for (int shading = 0; shading <= PT_SHADING_NONE; shading++) {
        for (int shift = 0; shift < LEVEL_SHIFTS; shift++) {
            array_free(&ref->traced[shading][shift].ids);
            array_free(&ref->traced[shading][shift].colors);
            array_free(&ref->traced[shading][shift].depths);
        }
    }
    array_free(&ref->checked);
    for (uint32_t i = 0; i < ref->worker_count; i++) {
        route_finder_destroy(ref->workers[i].routes);
        projector_destroy(ref->workers[i].projections);
    }
    free(ref->workers);
    surface_tree_destroy(ref->boxes);
    mip_chains_destroy(ref->textures, &ref->source->desc);
    cell_table_destroy(ref->cells);
    surface_set_destroy(ref->surfaces);
    free(ref);
}

pt_status reference_set_frame(reference *ref, const scene_frame *frame, pt_size size,
                              const pt_limits *limits, pt_error *err) {
    ref->has_frame = false;
    ref->serial++;
    ref->checked.count = 0;
    ref->limits = limits ? *limits : (pt_limits){PT_DEFAULT_DEPTH, PT_DEFAULT_BOUNCES};
    const pt_status cut_status =
        ref->cut ? reference_set_frame(ref->cut, frame, size, limits, err) : PT_OK;
    if (cut_status) return cut_status;
    placed_eye eye; // A camera on a wall of the cut stands on one side of it.
    if (!cell_table_place_eye(ref->cut ? ref->cut->cells : ref->cells, frame->camera.position,
                              &eye))
        return fail_with(err, PT_BAD_ARGUMENT, "the camera is in no cell");
    ref->camera = pinhole_at(eye.position, &frame->camera, size);
    ref->eye = eye;
    const pt_status status = surface_set_pose(ref->surfaces, frame)
                                 ? surface_tree_follow_objects(ref->boxes, err)
                                 : PT_OK;
    ref->has_frame = status == PT_OK;
    return status;
}

void reference_set_intrinsics(reference *ref, const pt_pinhole *intrinsics) {
    if (ref->cut) reference_set_intrinsics(ref->cut, intrinsics);
    ref->camera = pinhole_with_intrinsics(&ref->camera, intrinsics);
}

static tracer tracer_of(const reference *ref, pt_shading shading, int level_shift) {
    return (tracer){.boxes = ref->boxes,
                    .surfaces = ref->surfaces,
                    .textures = ref->textures,
                    .camera = view_of_camera(&ref->camera, ref->eye.error, ref->serial),
                    .eye_cell = ref->eye.cell,
                    .limits = ref->limits,
                    .shading = shading,
                    .level_shift = level_shift,
                    .cells = ref->cells};
}

static void *work(void *argument) {
    const worker *self = argument;
    pass *current = self->current;
    tracer with = current->shared;
    with.projections = self->projections;
    with.routes = self->routes;
    cut_soup cut = {0};
    if (current->cut) {
        cut.source = current->cut->source;
        cut.cells = tracer_of(current->cut, with.shading, with.level_shift);
        cut.cells.projections = self->of_cut->projections;
        cut.cells.routes = self->of_cut->routes;
        with.cut = &cut;
    }
    const pt_size size = with.camera.pinhole.size;
    const uint32_t columns = (size.width + REGION_WIDTH - 1) / REGION_WIDTH;
    for (;;) {
        const uint32_t index = atomic_fetch_add(&current->next_region, 1);
        const uint32_t left = index % columns * REGION_WIDTH, top = index / columns * REGION_HEIGHT;
        if (top >= size.height) return NULL;
        const region part = {left, top, least(left + REGION_WIDTH, size.width),
                             least(top + REGION_HEIGHT, size.height)};
        current->job(&with, part, current->context);
    }
}

void reference_run(reference *ref, pt_shading shading, int level_shift, region_job *job,
                   void *context) {
    pass current = {
        .shared = tracer_of(ref, shading, level_shift),
        .cut = ref->cut,
        .job = job,
        .context = context,
    };
    const uint32_t pixel_count = ref->camera.size.width * ref->camera.size.height;
    const uint32_t wanted = least(ref->worker_count, 1 + pixel_count / PIXELS_PER_THREAD);
    for (uint32_t i = 0; i < wanted; i++) ref->workers[i].current = &current;
    // If a thread cannot be started, the others do its share.
    uint32_t running = 1;
    while (running < wanted &&
           !pthread_create(&ref->workers[running].thread, NULL, work, &ref->workers[running]))
        running++;
    work(&ref->workers[0]);
    while (--running > 0) pthread_join(ref->workers[running].thread, NULL);
}

static void trace_region(const tracer *with, region part, void *context) {
    const traced_picture *out = context;
    const size_t width = with->camera.pinhole.size.width;
    for (uint32_t top = part.top; top < part.bottom; top += BLOCK_SIDE) {
        for (uint32_t left = part.left; left < part.right; left += BLOCK_SIDE) {
            uint32_t ids[BLOCK_PIXELS];
            expected_color colors[BLOCK_PIXELS] = {0};
            float depths[BLOCK_PIXELS];
            trace_block(with, (screen_point){left + 0.5, top + 0.5}, ids, colors, depths);
            const uint32_t rows = least(BLOCK_SIDE, part.bottom - top),
                           columns = least(BLOCK_SIDE, part.right - left);
            for (uint32_t y = 0; y < rows; y++) {
                for (uint32_t x = 0; x < columns; x++) {
                    out->ids.items[(top + y) * width + left + x] = ids[y * BLOCK_SIDE + x];
                    out->colors.items[(top + y) * width + left + x] = colors[y * BLOCK_SIDE + x];
                    out->depths.items[(top + y) * width + left + x] = depths[y * BLOCK_SIDE + x];
                }
            }
        }
    }
}

pt_status reference_trace(reference *ref, const pt_target *target, pt_shading shading,
                          int level_shift, const traced_picture **out, pt_error *err) {
    const pt_size size = ref->camera.size;
    traced_picture *traced = &ref->traced[shading][level_shift + 1];
    *out = traced;
    if (!ref->has_frame || target->size.width != size.width || target->size.height != size.height)
        return fail_with(err, PT_BAD_ARGUMENT, "the reference is not set to a frame of %ux%u",
                         target->size.width, target->size.height);
    if (traced->serial == ref->serial) return PT_OK;
    const size_t pixel_count = (size_t)size.width * size.height;
    if (!array_reserve(&traced->ids, pixel_count) || !array_reserve(&traced->colors, pixel_count) ||
        !array_reserve(&traced->depths, pixel_count))
        return fail_no_memory(err);
    reference_run(ref, shading, level_shift, trace_region, traced);
    traced->serial = ref->serial;
    return PT_OK;
}

pt_status reference_draw(reference *ref, const pt_target *target, pt_shading shading,
                         pt_error *err) {
    const traced_picture *traced;
    const pt_status status = reference_trace(ref, target, shading, 0, &traced, err);
    if (status != PT_OK) return status;
    size_t from = 0;
    for (uint32_t y = 0; y < target->size.height; y++) {
        for (uint32_t x = 0; x < target->size.width; x++, from++) {
            const size_t to = target_offset(target, x, y);
            if (target->ids) target->ids[to] = traced->ids.items[from];
            if (target->pixels) target->pixels[to] = traced->colors.items[from] | 0xff000000;
            if (target->depths) target->depths[to] = traced->depths.items[from];
        }
    }
    return PT_OK;
}
