#include "bench/measure/culling.h"

#include "bench/measure/statistics.h"
#include "bench/verify/box_pixels.h"
#include "scenes/base/clock.h"
#include "scenes/base/random.h"
#include "scenes/vector.h"

enum { PASSES = 3 }; // Each time counts at its fastest.

// A random blend of the cell's corners, in which a few outweigh the rest.
static pt_vec3 random_point_in(const pt_world_desc *desc, pt_range faces, random_source *rng,
                               double *height) {
    pt_vec3 sum = {0};
    double weights = 0, low = INFINITY, high = -INFINITY;
    for (const pt_polygon *face = &desc->polygons[faces.first]; faces.count--; face++)
        for (uint32_t i = 0; i < face->point_count; i++) {
            const double weight = 1 / (random_unit(rng) + 1e-3);
            sum = vec3_add_scaled(sum, face->points[i], weight);
            weights += weight;
            low = fmin(low, face->points[i].z);
            high = fmax(high, face->points[i].z);
        }
    *height = high - low;
    return vec3_scale(sum, 1 / weights);
}

// Returns their side.
static double scatter_boxes(const pt_world_desc *desc, pt_aabb boxes[CULLING_BOXES]) {
    random_source rng = random_seeded(1);
    double heights[CULLING_BOXES];
    for (int i = 0; i < CULLING_BOXES; i++) {
        const pt_cell *cell = &desc->cells[random_below(&rng, desc->cell_count)];
        boxes[i].min = random_point_in(desc, cell->faces, &rng, &heights[i]);
    }
    const double side = median_of(heights, CULLING_BOXES) / 2;
    const pt_vec3 half = {side / 2, side / 2, side / 2};
    for (int i = 0; i < CULLING_BOXES; i++)
        boxes[i] = (pt_aabb){vec3_sub(boxes[i].min, half), vec3_add(boxes[i].min, half)};
    return side;
}

static pt_status time_both(pt_renderer *renderer, pt_frame job, const pt_query *query,
                           culling_result *out, pt_error *err) {
    job.target.depths = NULL;
    out->query_ms = out->frame_ms = INFINITY;
    pt_status status = PT_OK;
    for (int pass = 0; !status && pass < PASSES; pass++) {
        const double start = seconds_now();
        status = pt_render(renderer, &job, err);
        const double between = seconds_now();
        if (!status) status = pt_world_find_visible(job.world, query, err);
        out->query_ms = fmin(out->query_ms, (seconds_now() - between) * 1000);
        out->frame_ms = fmin(out->frame_ms, (between - start) * 1000);
    }
    return status;
}

static pt_status count_hidden(pt_renderer *renderer, const pt_frame *job, const pt_query *query,
                              culling_result *out, pt_error *err) {
    const pt_status status = pt_render(renderer, job, err);
    pinhole viewer;
    if (status || !pinhole_of_camera(job->world, &job->camera, job->target.size, &viewer))
        return status;
    for (uint32_t i = 0; i < query->box_count; i++) {
        if (!query->visible_boxes[i]) continue;
        out->reported++;
        out->hidden += !box_has_pixel(&viewer, &job->target, &query->boxes[i]);
    }
    return PT_OK;
}

pt_status measure_culling(const workload *work, pt_renderer *renderer, pt_frame job,
                          culling_result *out, pt_error *err) {
    pt_aabb boxes[CULLING_BOXES];
    bool visible[CULLING_BOXES];
    *out = (culling_result){.box_side = scatter_boxes(&work->source->desc, boxes)};
    pt_query query = {.size = job.target.size,
                      .limits = job.settings.limits,
                      .boxes = boxes,
                      .box_count = CULLING_BOXES,
                      .visible_boxes = visible};
    job.settings.shading = PT_SHADING_NONE;
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < work->frame_count; i++) {
        culling_result own = {0};
        status = workload_pose(work, i, &job, err);
        query.camera = job.camera;
        if (!status) status = time_both(renderer, job, &query, &own, err);
        if (!status) status = count_hidden(renderer, &job, &query, &own, err);
        out->query_ms += own.query_ms / work->frame_count;
        out->frame_ms += own.frame_ms / work->frame_count;
        out->reported += own.reported / work->frame_count;
        out->hidden += own.hidden / work->frame_count;
    }
    return status;
}
