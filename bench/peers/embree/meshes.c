#include "bench/peers/embree/meshes.h"

#include "scenes/base/failure.h"
#include "scenes/vector.h"

#include <float.h>
#include <string.h>

typedef struct triangle {
    float corners[3][3];
} triangle;

typedef ARRAY(triangle) triangle_list;

void mesh_source_measure(mesh_source *from) {
    const pt_world_desc *desc = &from->source->desc;
    pt_vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (uint32_t i = 0; i < desc->cell_count; i++) {
        const pt_range faces = desc->cells[i].faces;
        for (uint32_t k = faces.first; k < faces.first + faces.count; k++) {
            for (uint32_t point = 0; point < desc->polygons[k].point_count; point++) {
                low = vec3_min(low, desc->polygons[k].points[point]);
                high = vec3_max(high, desc->polygons[k].points[point]);
            }
        }
    }
    from->origin = vec3_lerp(low, high, 0.5);
    // Walls of two cells can stand back to back. Parting them by a few roundings lets the front
    // one win without a callback.
    from->lift = FLT_EPSILON * vec3_distance(low, high) / 2;
}

// The texture coordinate's change over one pixel to the right plus that over one pixel down.
static double footprint(const double row[4], const hit_rule *rule, const pinhole *viewer,
                        pt_vec3 ray, double depth) {
    const pt_vec3 axis = {row[0], row[1], row[2]};
    const pt_vec3 on_plane =
        vec3_add_scaled(axis, rule->normal, -vec3_dot(axis, ray) / vec3_dot(rule->normal, ray));
    return (fabs(vec3_dot(on_plane, viewer->right)) + fabs(vec3_dot(on_plane, viewer->down))) *
           depth / viewer->focal_length;
}

static uint32_t texel_index(double repeats, uint32_t size) {
    return (uint32_t)((repeats - floor(repeats)) * size) % size;
}

static bool is_hole(const hit_rule *rule, const pinhole *viewer, pt_vec3 ray, double depth) {
    const pt_mapping *mapping = &rule->mapping;
    const pt_texture *level = rule->mask->levels, *last = &level[rule->mask->level_count - 1];
    const double across = footprint(mapping->u, rule, viewer, ray, depth);
    const double along = footprint(mapping->v, rule, viewer, ray, depth);
    while (level < last && (across * level->width >= 2 || along * level->height >= 2)) level++;
    const pt_vec3 point = vec3_add_scaled(viewer->eye, ray, depth);
    return level->texels[texel_index(row_apply(mapping->v, point), level->height) * level->width +
                         texel_index(row_apply(mapping->u, point), level->width)] < 0x80000000;
}

// A callback's rays and hits are arrays of N for each 4-byte member of the single structs.
static size_t lane_of(size_t member_offset, unsigned lanes, unsigned lane) {
    return member_offset / 4 * lanes + lane;
}

// Embree culls back faces only if it was compiled to. This needs nothing but the hit, and the
// compiler vectorises it.
static void reject_back_faces(const struct RTCFilterFunctionNArguments *call) {
    const size_t lanes = call->N;
    const float *ray =
        (const float *)call->ray + lane_of(offsetof(struct RTCRay, dir_x), call->N, 0);
    const float *normal =
        (const float *)call->hit + lane_of(offsetof(struct RTCHit, Ng_x), call->N, 0);
    int *valid = call->valid;
    for (size_t i = 0; i < lanes; i++)
        valid[i] &= -(ray[i] * normal[i] + ray[lanes + i] * normal[lanes + i] +
                          ray[2 * lanes + i] * normal[2 * lanes + i] <
                      0);
}

static void reject_holes(const struct RTCFilterFunctionNArguments *call) {
    const mesh_context *context = (const mesh_context *)call->context;
    const float *rays = (const float *)call->ray;
    const uint32_t *hits = (const uint32_t *)call->hit;
    for (unsigned i = 0; i < call->N; i++) {
        if (!call->valid[i]) continue;
        const uint32_t hit = hits[lane_of(offsetof(struct RTCHit, primID), call->N, i)];
        const hit_rule *rule = &context->target->rules.items[hit];
        const pt_vec3 ray = {rays[lane_of(offsetof(struct RTCRay, dir_x), call->N, i)],
                             rays[lane_of(offsetof(struct RTCRay, dir_y), call->N, i)],
                             rays[lane_of(offsetof(struct RTCRay, dir_z), call->N, i)]};
        const double depth = rays[lane_of(offsetof(struct RTCRay, tfar), call->N, i)];
        if ((!rule->two_sided && vec3_dot(rule->normal, ray) >= 0) ||
            is_hole(rule, context->viewer, ray, depth))
            call->valid[i] = 0;
    }
}

static bool add_surface(const mesh_source *from, uint32_t id, const surface *shape,
                        const pt_vec3 *points, triangle_list triangles[MESH_KINDS],
                        mesh_scene *out) {
    const bool is_face = shape->role == SURFACE_FACE;
    mesh_kind kind = is_face || shape->two_sided ? MESH_PLAIN : MESH_ONE_SIDED;
    if (shape->has_holes) kind = MESH_MASKED;
    const pt_vec3 shift =
        vec3_sub(vec3_scale(shape->normal, is_face ? from->lift : 0), from->origin);
    const hit_rule rule = {shape->normal, shape->two_sided,
                           shape->has_holes ? &from->mips[shape->material->texture] : NULL,
                           shape->mapping};
    for (uint32_t i = 2; i < shape->point_count; i++) {
        const uint32_t corners[3] = {0, i - 1, i};
        triangle piece;
        for (int k = 0; k < 3; k++) {
            const pt_vec3 point = vec3_add(points[corners[k]], shift);
            memcpy(piece.corners[k], (float[]){(float)point.x, (float)point.y, (float)point.z},
                   sizeof piece.corners[k]);
        }
        if (!array_push(&triangles[kind], piece) || !array_push(&out->ids[kind], id) ||
            (kind == MESH_MASKED && !array_push(&out->rules, rule)))
            return false;
    }
    return true;
}

static bool moves(const mesh_source *from, uint32_t id, const surface *shape) {
    const pt_world_desc *desc = &from->source->desc;
    return id >= desc->polygon_count || desc->polygons[id].kind == PT_DOOR ||
           shape->role == SURFACE_OBJECT;
}

static void attach(RTCDevice device, RTCScene handle, mesh_kind kind,
                   const triangle_list *triangles) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!geometry) return;
    triangle *corners =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(float[3]), 3 * triangles->count);
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                sizeof(uint32_t[3]), triangles->count);
    if (corners && indices) {
        memcpy(corners, triangles->items, triangles->count * sizeof *corners);
        for (uint32_t i = 0; i < 3 * triangles->count; i++) indices[i] = i;
        if (kind != MESH_PLAIN)
            rtcSetGeometryIntersectFilterFunction(
                geometry, kind == MESH_MASKED ? reject_holes : reject_back_faces);
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(handle, geometry, kind);
    }
    rtcReleaseGeometry(geometry);
}

static void commit(RTCDevice device, const triangle_list triangles[MESH_KINDS], mesh_scene *out) {
    if (!triangles[MESH_PLAIN].count && !triangles[MESH_ONE_SIDED].count &&
        !triangles[MESH_MASKED].count)
        return;
    out->handle = rtcNewScene(device);
    if (!out->handle) return;
    rtcSetSceneBuildQuality(out->handle, RTC_BUILD_QUALITY_HIGH);
    for (mesh_kind kind = 0; kind < MESH_KINDS; kind++)
        if (triangles[kind].count > 0) attach(device, out->handle, kind, &triangles[kind]);
    rtcCommitScene(out->handle);
}

pt_status mesh_scene_build(mesh_source *from, const pinhole *viewer, mesh_scene *out,
                           pt_error *err) {
    *out = (mesh_scene){0};
    triangle_list triangles[MESH_KINDS] = {0};
    const size_t count = viewer ? from->dynamic.count : surface_count(from->surfaces);
    bool has_memory = true;
    for (uint32_t i = 0; has_memory && i < count; i++) {
        const uint32_t id = viewer ? from->dynamic.items[i] : i;
        pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
        const surface shape =
            surface_at(from->surfaces, id, viewer ? viewer->heading : (pt_vec3){1, 0, 0}, points);
        if (!viewer && moves(from, id, &shape))
            has_memory = array_push(&from->dynamic, id);
        else if (shape.role != SURFACE_UNUSED && shape.material)
            has_memory = add_surface(from, id, &shape, points, triangles, out);
    }
    if (has_memory) commit(from->device, triangles, out);
    for (int kind = 0; kind < MESH_KINDS; kind++) array_free(&triangles[kind]);
    return has_memory ? embree_status(from->device, err) : fail_no_memory(err);
}

void mesh_scene_free(mesh_scene *freed) {
    if (freed->handle) rtcReleaseScene(freed->handle);
    for (int kind = 0; kind < MESH_KINDS; kind++) array_free(&freed->ids[kind]);
    array_free(&freed->rules);
}
