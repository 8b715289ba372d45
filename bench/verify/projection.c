#include "bench/verify/projection.h"

#include "scenes/base/random.h"
#include "scenes/vector.h"

#include <stdlib.h>

enum { SLOT_COUNT = 2048, EDGE_CAPACITY = 32 * PT_MAX_POINTS_PER_POLYGON };

static const double DOUBLE_ERROR = 0x1p-49; // Of a coordinate: sixteen roundings.
static const double COPLANAR = 2e-5;  // Of a polygon's size; above what six digits round away.
static const double SHORT_EDGE = 0.5; // Of a polygon's size.

typedef struct slot {
    uint64_t view_key, epoch;
    projection content;
} slot;

struct projector {
    const surface_set *surfaces;
    uint64_t epoch; // Counts the times that `edges` was emptied, from 1.
    uint32_t edges_used;
    slot slots[SLOT_COUNT];
    linear edges[EDGE_CAPACITY];
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
};

projector *projector_create(const surface_set *surfaces) {
    projector *cache = calloc(1, sizeof *cache);
    if (!cache) return NULL;
    cache->surfaces = surfaces;
    cache->epoch = 1;
    return cache;
}

void projector_destroy(projector *cache) { free(cache); }

static double arithmetic_error(const view *from, pt_vec3 point) {
    return DOUBLE_ERROR * (vec3_length(from->pinhole.eye) + vec3_length(point));
}

double position_error(const view *from, pt_vec3 point) {
    return arithmetic_error(from, point) + from->eye_error;
}

double projection_inset(const projection *seen, screen_point at) {
    double inset = INFINITY;
    for (uint32_t i = 0; i < seen->edge_count; i++)
        inset = fmin(inset, linear_at(&seen->edges[i], at));
    return inset;
}

// The dot product of a vector with each pixel's ray.
static linear along_rays(const pinhole *viewer, pt_vec3 vector) {
    const double per_x = vec3_dot(vector, viewer->right) / viewer->focal_length;
    const double per_y = vec3_dot(vector, viewer->down) / viewer->focal_length;
    const double to_middle = (per_x * viewer->size.width + per_y * viewer->size.height) / 2;
    return (linear){per_x, per_y, vec3_dot(vector, viewer->forward) - to_middle};
}

static projected_axis project_axis(const pinhole *viewer, const double row[4]) {
    const pt_vec3 gradient = {row[0], row[1], row[2]};
    const double at_eye = row_apply(row, viewer->eye);
    return (projected_axis){along_rays(viewer, gradient), at_eye - floor(at_eye),
                            vec3_length(gradient)};
}

static projected_mapping project_mapping(const pinhole *viewer, const pt_mapping *mapping) {
    return (projected_mapping){project_axis(viewer, mapping->u), project_axis(viewer, mapping->v)};
}

static double polygon_size(const pt_vec3 *points, uint32_t count) {
    double size = 0;
    for (uint32_t i = 1; i < count; i++) size = fmax(size, vec3_distance(points[i], points[0]));
    return size;
}

// Such as the back of the thin wall that a mirror hangs on.
static bool lies_in_entry(const view *from, const projection *seen, const pt_vec3 *points) {
    if (fabs(vec3_dot(seen->shape.normal, from->entry_normal)) < 0.999) return false;
    const double tolerance = COPLANAR * fmax(from->entry_size, seen->size);
    for (uint32_t i = 0; i < seen->shape.point_count; i++)
        if (fabs(vec3_dot(from->entry_normal, vec3_sub(points[i], from->entry_point))) > tolerance)
            return false;
    return true;
}

// Rounding gives a short edge any direction, and its line must not cut the polygon.
static pt_vec3 outermost_point(const pt_vec3 *points, uint32_t count, pt_vec3 start,
                               pt_vec3 outward) {
    for (uint32_t i = 0; i < count; i++)
        if (vec3_dot(outward, vec3_sub(points[i], start)) > 0) start = points[i];
    return start;
}

// Rounding can also turn a short edge out of the polygon's plane. Seen at an angle, its line would
// then cut the polygon far from the edge itself.
static pt_vec3 edge_direction(pt_vec3 edge, const projection *seen) {
    if (vec3_length(edge) > SHORT_EDGE * seen->size) return edge;
    return vec3_add_scaled(edge, seen->shape.normal, -vec3_dot(edge, seen->shape.normal));
}

// `winding` is 1 if the points run counter-clockwise as the eye sees them, otherwise -1.
static void project_edges(projector *cache, const pinhole *viewer, double winding,
                          projection *out) {
    const uint32_t count = out->shape.point_count;
    linear *edges = &cache->edges[cache->edges_used];
    out->edges = edges;
    out->edge_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pt_vec3 along =
            edge_direction(vec3_sub(cache->points[(i + 1) % count], cache->points[i]), out);
        if (vec3_length(along) <= 1e-15 * out->size) continue; // A repeated point has no direction.
        const pt_vec3 start = outermost_point(cache->points, count, cache->points[i],
                                              vec3_cross(along, out->shape.normal));
        const linear edge = along_rays(viewer, vec3_cross(along, vec3_sub(start, viewer->eye)));
        const double slope = sqrt(edge.per_x * edge.per_x + edge.per_y * edge.per_y);
        // An edge level with the eye projects to infinity: all pixels are far to one side of it.
        const double scale = winding / fmax(slope, 1e-30 * fabs(edge.at_origin));
        edges[out->edge_count++] =
            (linear){edge.per_x * scale, edge.per_y * scale, edge.at_origin * scale};
    }
    cache->edges_used += out->edge_count;
}

static void project_afresh(projector *cache, const view *from, uint32_t id, projection *out) {
    const pinhole *viewer = &from->pinhole;
    const surface *shape = &out->shape;
    out->id = id;
    out->shape = surface_at(cache->surfaces, id, viewer->heading, cache->points);
    const double height = vec3_dot(shape->normal, vec3_sub(viewer->eye, cache->points[0]));
    const double error = arithmetic_error(from, cache->points[0]);
    out->visible = (shape->two_sided ? fabs(height) : height) > 0;
    if (!out->visible) return;
    out->corner = cache->points[0];
    out->size = polygon_size(cache->points, shape->point_count);
    const double distance = vec3_distance(viewer->eye, out->corner) + out->size;
    out->edge_on = fabs(height) <= 2 * error + 0x1p-42 * distance;
    out->lies_in_entry = lies_in_entry(from, out, cache->points);
    out->position_error = position_error(from, out->corner);
    out->depth_error =
        (out->position_error + polygon_bend(cache->points, shape->point_count)) / fabs(height);
    out->inverse_depth = along_rays(viewer, vec3_scale(shape->normal, -1 / height));
    out->bias = shape->is_biased ? 1 + DEPTH_BIAS : 1;
    out->texture = project_mapping(viewer, &shape->mapping);
    if (shape->has_light_map) out->light_map = project_mapping(viewer, &shape->light_map.mapping);
    project_edges(cache, viewer, height > 0 ? 1 : -1, out);
}

const projection *project(projector *cache, const view *from, uint32_t id) {
    slot *place = &cache->slots[random_mix(from->key + id) % SLOT_COUNT];
    if (place->view_key == from->key && place->epoch == cache->epoch && place->content.id == id)
        return &place->content;
    if (cache->edges_used + PT_MAX_POINTS_PER_POLYGON > EDGE_CAPACITY) {
        cache->edges_used = 0;
        cache->epoch++;
    }
    place->view_key = from->key;
    place->epoch = cache->epoch;
    project_afresh(cache, from, id, &place->content);
    return &place->content;
}

view view_of_camera(const pinhole *camera, double eye_error, uint64_t serial) {
    return (view){.pinhole = *camera,
                  .eye_error = eye_error,
                  .key = random_mix(serial),
                  .entry_inverse_depth = {0, 0, INFINITY}};
}

view view_through(projector *cache, const view *from, uint32_t opening_id) {
    const projection *opening = project(cache, from, opening_id);
    const surface *shape = &opening->shape;
    const pt_transform motion = surface_motion(shape);
    return (view){
        .pinhole = pinhole_transformed(&from->pinhole, &motion),
        .eye_error = from->eye_error,
        .key = random_mix(from->key + opening_id),
        .bounces = from->bounces + 1,
        .entry_inverse_depth = opening->inverse_depth,
        .entry_depth_error = opening->depth_error,
        .entry_point = transform_point(&motion, opening->corner),
        .entry_normal = transform_direction(&motion, shape->normal),
        .entry_size = opening->size,
    };
}
