#include "bench/peers/llvmpipe/sight.h"

#include "scenes/base/failure.h"

pt_status sight_init(sight *out, const peer_job *job, const mip_chain *mips, pt_error *err) {
    *out = (sight){.job = job, .mips = mips, .surfaces = surface_set_create(job->source)};
    if (!out->surfaces) return fail_no_memory(err);
    out->ids = calloc((size_t)job->size.width * job->size.height, sizeof *out->ids);
    out->colors = calloc((size_t)job->size.width * job->size.height, sizeof *out->colors);
    out->slots = calloc(surface_count(out->surfaces), sizeof *out->slots);
    out->row_runs = calloc((size_t)job->size.height + 1, sizeof *out->row_runs);
    return out->ids && out->colors && out->slots && out->row_runs ? PT_OK : fail_no_memory(err);
}

void sight_free(sight *doomed) {
    array_free(&doomed->polygons);
    array_free(&doomed->outlines);
    array_free(&doomed->vertices);
    array_free(&doomed->indices);
    array_free(&doomed->runs);
    array_free(&doomed->seen_ids);
    surface_set_destroy(doomed->surfaces);
    free(doomed->row_runs);
    free(doomed->ids);
    free(doomed->colors);
    free(doomed->slots);
}

static void forget_last_frame(sight *seen) {
    for (size_t i = 0; i < seen->seen_ids.count; i++) seen->slots[seen->seen_ids.items[i]] = 0;
    seen->seen_ids.count = seen->polygons.count = seen->outlines.count = 0;
    seen->vertices.count = seen->indices.count = seen->runs.count = 0;
}

static bool add_run(sight *seen, uint32_t id, uint32_t end) {
    if (id >= surface_count(seen->surfaces)) {
        seen->cut_off = true;
        return true;
    }
    if (!seen->slots[id]) {
        if (!array_push(&seen->seen_ids, id) || !sight_add_polygon(seen, id)) return false;
        seen->slots[id] = (uint32_t)seen->polygons.count;
    }
    return array_push(&seen->runs, (pixel_run){end, seen->slots[id] - 1});
}

static bool add_runs(sight *seen) {
    const pt_size size = seen->job->size;
    for (size_t y = 0; y < size.height; y++) {
        const uint32_t *row = &seen->ids[y * size.width];
        for (uint32_t x = 0; x < size.width;) {
            const uint32_t id = row[x];
            while (x < size.width && row[x] == id) x++;
            if (!add_run(seen, id & ~PT_ID_REPAIRED, x)) return false;
        }
        seen->row_runs[y + 1] = seen->runs.count;
    }
    return true;
}

pt_status sight_take(sight *seen, uint32_t frame, pt_error *err) {
    const peer_job *job = seen->job;
    const scene_frame *shown = &job->frames[frame];
    // The filter decides where a masked texture has holes.
    const pt_frame request = {
        .world = job->source->world,
        .camera = shown->camera,
        .target = {.pixels = seen->colors, .ids = seen->ids, .size = job->size},
        .settings = {.shading = job->shading, .limits = job->limits},
    };
    pt_status status = scene_pose(job->source, shown, err);
    if (status == PT_OK) status = pt_render(job->renderer, &request, err);
    if (status != PT_OK) return status;

    pinhole_of_camera(job->source->world, &shown->camera, job->size, &seen->pinhole);
    surface_set_pose(seen->surfaces, shown);
    forget_last_frame(seen);
    if (!add_runs(seen)) return fail_no_memory(err);
    sight_spread_depth(seen);
    return PT_OK;
}
