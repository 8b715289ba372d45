#include "bench/verify/reference.h"

#include "scenes/base/failure.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { REGION_WIDTH = 256, REGION_HEIGHT = 32 };
enum { PIXELS_PER_THREAD = 16384 }; // Less work than this does not pay for starting one.

typedef struct pass {
    tracer shared;
    region_job *job;
    void *context;
    atomic_uint next_region;
} pass;

struct worker {
    projector *projections;
    pass *current;
    pthread_t thread;
};

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static uint32_t usable_cpus(void) {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint32_t)CPU_COUNT(&cpus) : 1;
}

static double largest_bend(const pt_world_desc *desc) {
    double bend = 0;
    for (uint32_t cell = 0; cell < desc->cell_count; cell++) {
        const pt_polygon *faces = &desc->polygons[desc->cells[cell].faces.first];
        for (uint32_t i = 0; i < desc->cells[cell].faces.count; i++)
            bend = fmax(bend, polygon_bend(faces[i].points, faces[i].point_count));
    }
    return bend;
}

static bool create_parts(reference *judge, uint32_t thread_count) {
    judge->surfaces = surface_set_create(judge->source);
    judge->textures = mip_chains_create(&judge->source->desc);
    judge->workers = calloc(thread_count, sizeof *judge->workers);
    if (!judge->surfaces || !judge->textures || !judge->workers) return false;
    for (; judge->worker_count < thread_count; judge->worker_count++)
        if (!(judge->workers[judge->worker_count].projections = projector_create(judge->surfaces)))
            return false;
    return true;
}

pt_status reference_create(const scene *source, uint32_t thread_count, reference **out,
                           pt_error *err) {
    reference *judge = *out = calloc(1, sizeof *judge);
    if (!judge) return fail_no_memory(err);
    judge->source = source;
    judge->rounding = largest_bend(&source->desc);
    const pt_status status =
        create_parts(judge, thread_count ? thread_count : usable_cpus())
            ? hierarchy_create(&source->desc, judge->surfaces, &judge->boxes, err)
            : fail_no_memory(err);
    if (status == PT_OK) return PT_OK;
    reference_destroy(judge);
    *out = NULL;
    return status;
}

void reference_destroy(reference *judge) {
    if (!judge) return;
    for (int shading = 0; shading <= PT_SHADING_NONE; shading++) {
        for (int shift = 0; shift < LEVEL_SHIFTS; shift++) {
            array_free(&judge->traced[shading][shift].ids);
            array_free(&judge->traced[shading][shift].colors);
        }
    }
    array_free(&judge->judged);
    for (uint32_t i = 0; i < judge->worker_count; i++)
        projector_destroy(judge->workers[i].projections);
    free(judge->workers);
    hierarchy_destroy(judge->boxes);
    mip_chains_destroy(judge->textures, &judge->source->desc);
    surface_set_destroy(judge->surfaces);
    free(judge);
}

pt_status reference_aim(reference *judge, const scene_frame *frame, pt_size size,
                        const pt_limits *limits, pt_error *err) {
    judge->aimed = false;
    judge->serial++;
    judge->judged.count = 0;
    judge->limits = limits ? *limits : (pt_limits){PT_DEFAULT_DEPTH, PT_DEFAULT_BOUNCES};
    if (!lens_of_camera(judge->source->world, &frame->camera, size, &judge->camera))
        return fail_with(err, PT_BAD_ARGUMENT, "the camera is in no cell");
    const pt_status status = surface_set_pose(judge->surfaces, frame)
                                 ? hierarchy_follow_objects(judge->boxes, err)
                                 : PT_OK;
    judge->aimed = status == PT_OK;
    return status;
}

static void *work(void *argument) {
    const worker *self = argument;
    pass *current = self->current;
    tracer with = current->shared;
    with.projections = self->projections;
    const pt_size size = with.camera.lens.size;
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

void reference_run(reference *judge, pt_shading shading, int level_shift, region_job *job,
                   void *context) {
    pass current = {
        .shared = {judge->boxes, judge->surfaces, judge->textures, NULL,
                   view_of_camera(&judge->camera, judge->serial), judge->limits, shading,
                   level_shift, judge->rounding},
        .job = job,
        .context = context,
    };
    const uint32_t pixel_count = judge->camera.size.width * judge->camera.size.height;
    const uint32_t wanted = least(judge->worker_count, 1 + pixel_count / PIXELS_PER_THREAD);
    for (uint32_t i = 0; i < wanted; i++) judge->workers[i].current = &current;
    // If a thread cannot be started, the others do its share.
    uint32_t running = 1;
    while (running < wanted &&
           !pthread_create(&judge->workers[running].thread, NULL, work, &judge->workers[running]))
        running++;
    work(&judge->workers[0]);
    while (--running > 0) pthread_join(judge->workers[running].thread, NULL);
}

static void trace_region(const tracer *with, region part, void *context) {
    const traced_picture *out = context;
    const size_t width = with->camera.lens.size.width;
    for (uint32_t top = part.top; top < part.bottom; top += BLOCK_SIDE) {
        for (uint32_t left = part.left; left < part.right; left += BLOCK_SIDE) {
            uint32_t ids[BLOCK_PIXELS];
            loose_color colors[BLOCK_PIXELS] = {0};
            trace_block(with, (screen_point){left + 0.5, top + 0.5}, ids, colors);
            const uint32_t rows = least(BLOCK_SIDE, part.bottom - top),
                           columns = least(BLOCK_SIDE, part.right - left);
            for (uint32_t y = 0; y < rows; y++) {
                for (uint32_t x = 0; x < columns; x++) {
                    out->ids.items[(top + y) * width + left + x] = ids[y * BLOCK_SIDE + x];
                    out->colors.items[(top + y) * width + left + x] = colors[y * BLOCK_SIDE + x];
                }
            }
        }
    }
}

pt_status reference_trace(reference *judge, const pt_target *target, pt_shading shading,
                          int level_shift, const traced_picture **out, pt_error *err) {
    const pt_size size = judge->camera.size;
    traced_picture *traced = &judge->traced[shading][level_shift + 1];
    *out = traced;
    if (!judge->aimed || target->size.width != size.width || target->size.height != size.height)
        return fail_with(err, PT_BAD_ARGUMENT, "the reference is not aimed at a frame of %ux%u",
                         target->size.width, target->size.height);
    if (traced->serial == judge->serial) return PT_OK;
    const size_t pixel_count = (size_t)size.width * size.height;
    if (!array_reserve(&traced->ids, pixel_count) || !array_reserve(&traced->colors, pixel_count))
        return fail_no_memory(err);
    reference_run(judge, shading, level_shift, trace_region, traced);
    traced->serial = judge->serial;
    return PT_OK;
}

pt_status reference_draw(reference *judge, const pt_target *target, pt_shading shading,
                         pt_error *err) {
    const traced_picture *traced;
    const pt_status status = reference_trace(judge, target, shading, 0, &traced, err);
    if (status != PT_OK) return status;
    size_t from = 0;
    for (uint32_t y = 0; y < target->size.height; y++) {
        for (uint32_t x = 0; x < target->size.width; x++, from++) {
            const size_t to = target_offset(target, x, y);
            if (target->ids) target->ids[to] = traced->ids.items[from];
            if (target->pixels) target->pixels[to] = traced->colors.items[from] | 0xff000000;
        }
    }
    return PT_OK;
}
