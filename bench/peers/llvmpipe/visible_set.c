#include "bench/peers/llvmpipe/visible_set.h"

#include "bench/peers/backend.h"
#include "scenes/base/failure.h"

pt_status visible_set_init(visible_set *out, const peer_job *job, const mip_chain *mips,
                           pt_error *err) {
    *out = (visible_set){.job = job, .mips = mips, .as_read = scene_as_read(job->source)};
    if (job->source->soup.count) {
        const pt_status status = pt_world_create(&out->as_read.desc, &out->uncut_world, err);
        if (status) return status;
    }
    out->surfaces = surface_set_create(&out->as_read);
    if (!out->surfaces) return fail_no_memory(err);
    out->ids = calloc((size_t)job->size.width * job->size.height, sizeof *out->ids);
    out->colors = calloc((size_t)job->size.width * job->size.height, sizeof *out->colors);
    out->slots = calloc(surface_count(out->surfaces), sizeof *out->slots);
    out->row_runs = calloc((size_t)job->size.height + 1, sizeof *out->row_runs);
    return out->ids && out->colors && out->slots && out->row_runs ? PT_OK : fail_no_memory(err);
}

void visible_set_free(visible_set *freed) {
    array_free(&freed->polygons);
    array_free(&freed->screen_points);
    array_free(&freed->vertices);
    array_free(&freed->indices);
    array_free(&freed->runs);
    array_free(&freed->visible_ids);
    surface_set_destroy(freed->surfaces);
    pt_world_destroy(freed->uncut_world);
    free(freed->row_runs);
    free(freed->ids);
    free(freed->colors);
    free(freed->slots);
}

static void forget_last_frame(visible_set *visible) {
    for (size_t i = 0; i < visible->visible_ids.count; i++)
        visible->slots[visible->visible_ids.items[i]] = 0;
    visible->visible_ids.count = visible->polygons.count = visible->screen_points.count = 0;
    visible->vertices.count = visible->indices.count = visible->runs.count = 0;
}

static bool add_run(visible_set *visible, uint32_t id, uint32_t end) {
    if (id >= surface_count(visible->surfaces)) {
        visible->cut_off = true;
        return true;
    }
    if (!visible->slots[id]) {
        if (!array_push(&visible->visible_ids, id) || !visible_set_add_polygon(visible, id))
            return false;
        visible->slots[id] = (uint32_t)visible->polygons.count;
    }
    return array_push(&visible->runs, (pixel_run){end, visible->slots[id] - 1});
}

static bool add_runs(visible_set *visible) {
    const pt_size size = visible->job->size;
    for (size_t y = 0; y < size.height; y++) {
        const uint32_t *row = &visible->ids[y * size.width];
        for (uint32_t x = 0; x < size.width;) {
            const uint32_t id = row[x];
            while (x < size.width && row[x] == id) x++;
            if (!add_run(visible, id & ~PT_ID_REPAIRED, x)) return false;
        }
        visible->row_runs[y + 1] = visible->runs.count;
    }
    return true;
}

pt_status visible_set_build(visible_set *visible, uint32_t frame, pt_error *err) {
    const peer_job *job = visible->job;
    const scene_frame *shown = &job->frames[frame];
    // The filter decides where a masked texture has holes.
    pt_counters counters = {0};
    pt_frame request = {
        .world = job->source->world,
        .camera = shown->camera,
        .target = {.pixels = visible->colors, .ids = visible->ids, .size = job->size},
        .settings = {.shading = job->shading, .limits = job->limits},
        .counters = &counters,
    };
    pt_status status = scene_pose(job->source, shown, err);
    if (status == PT_OK) status = pt_render(job->renderer, &request, err);
    // The cut world only tells whether the limits hid something.
    request.world = visible->uncut_world;
    if (status == PT_OK && request.world) status = pt_render(job->renderer, &request, err);
    if (status != PT_OK) return status;
    visible->cut_off |= request.world && counters.cutoffs;

    pinhole_of_camera(job->source->world, &shown->camera, job->size, &visible->pinhole);
    surface_set_pose(visible->surfaces, shown);
    forget_last_frame(visible);
    if (!add_runs(visible)) return fail_no_memory(err);
    visible_set_spread_depth(visible);
    return PT_OK;
}
