#include "bench/viewer/fly_camera.h"

#include "scenes/vector.h"

enum { MAX_CROSSINGS = 256 }; // In one move.

static const pt_vec3 any_heading = {1, 0, 0}; // Only sprites have use for one.
static const double wall_gap = 0.05;          // As a share of the move that meets the wall.

void fly_camera_turn(fly_camera *self, double degrees_right, double degrees_up) {
    pt_camera *camera = &self->camera;
    camera->yaw = remainder(camera->yaw + (self->mirrored ? degrees_right : -degrees_right), 360);
    camera->pitch = fmin(fmax(camera->pitch + degrees_up, -90), 90);
}

typedef struct crossing {
    double share; // Of the step. Over 1 if the step stays in the cell.
    uint32_t id;
    surface face;
} crossing;

// How far a point of the polygon's plane lies outside it.
static double miss(const surface *face, const pt_vec3 *points, pt_vec3 point) {
    double farthest = -INFINITY;
    for (uint32_t i = 0; i < face->point_count; i++) {
        const pt_vec3 edge = vec3_sub(points[(i + 1) % face->point_count], points[i]);
        const pt_vec3 outward = vec3_normalize(vec3_cross(edge, face->normal));
        farthest = fmax(farthest, vec3_dot(outward, vec3_sub(point, points[i])));
    }
    return farthest;
}

// Faces can share a plane, so the way out is the face that the line misses least.
static crossing find_exit(const fly_camera *self, uint32_t cell, pt_vec3 step) {
    const pt_range faces = self->source->desc.cells[cell].faces;
    const pt_vec3 from = self->camera.position;
    crossing exit = {.share = INFINITY};
    double least_miss = INFINITY;
    for (uint32_t id = faces.first; id < faces.first + faces.count; id++) {
        pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
        const surface face = surface_at(self->surfaces, id, any_heading, points);
        const double approach = -vec3_dot(face.normal, step);
        if (approach <= 1e-9 * vec3_length(step)) continue;
        const double share = fmax(vec3_dot(face.normal, from) - face.offset, 0) / approach;
        const double missed = miss(&face, points, vec3_add_scaled(from, step, share));
        if (missed >= least_miss) continue;
        least_miss = missed;
        exit = (crossing){share, id, face};
    }
    return exit;
}

static void carry_camera(pt_camera *camera, const pt_transform *motion) {
    const camera_axes before = camera_axes_of(camera);
    const pt_vec3 forward = transform_direction(motion, before.forward);
    const pt_vec3 up = transform_direction(motion, before.up);
    *camera = (pt_camera){.position = transform_point(motion, camera->position),
                          .yaw = atan2_degrees(forward.y, forward.x),
                          .pitch = atan2_degrees(forward.z, hypot(forward.x, forward.y)),
                          .fov = camera->fov};
    const camera_axes level = camera_axes_of(camera);
    camera->roll = atan2_degrees(vec3_dot(up, level.right), vec3_dot(up, level.up));
}

// Takes `step` as far as the cell's boundary, and returns what is left of it.
static pt_vec3 advance(fly_camera *self, uint32_t *cell, pt_vec3 step, double gap) {
    const crossing exit = find_exit(self, *cell, step);
    const surface *face = &exit.face;
    pt_vec3 *position = &self->camera.position;
    if (exit.share > 1) {
        *position = vec3_add(*position, step);
        return (pt_vec3){0};
    }
    const pt_vec3 rest = vec3_scale(step, 1 - exit.share);
    if (face->kind == PT_WALL) {
        const double share = fmax(exit.share + gap / vec3_dot(face->normal, step), 0);
        *position = vec3_add_scaled(*position, step, share);
        const pt_vec3 slide = vec3_add_scaled(step, face->normal, -vec3_dot(step, face->normal));
        return vec3_scale(slide, 1 - share);
    }
    *position = vec3_add_scaled(*position, step, exit.share);
    if (face->kind == PT_MIRROR)
        self->mirrored = !self->mirrored;
    else
        *cell = self->source->desc.polygons[exit.id].target;
    if (face->kind != PT_MIRROR && !face->teleport) return rest;
    const pt_transform motion = surface_motion(face);
    carry_camera(&self->camera, &motion);
    return transform_direction(&motion, rest);
}

void fly_camera_move(fly_camera *self, pt_vec3 by) {
    const camera_axes axes = camera_axes_of(&self->camera);
    pt_vec3 step = vec3_add_scaled((pt_vec3){0, 0, by.z}, axes.forward, by.x);
    step = vec3_add_scaled(step, axes.right, self->mirrored ? -by.y : by.y);
    const double gap = wall_gap * vec3_length(step);
    pt_location place;
    if (!pt_world_locate(self->source->world, self->camera.position, &place)) return;
    fly_camera moved = *self;
    moved.camera.position = place.eye;
    for (int i = 0; i < MAX_CROSSINGS && vec3_length(step) > 1e-6 * gap; i++)
        step = advance(&moved, &place.cell, step, gap);
    if (gap > 0 && pt_world_locate(self->source->world, moved.camera.position, &place))
        *self = moved;
}

double fly_camera_headroom(const fly_camera *self) {
    const pt_world_desc *desc = &self->source->desc;
    pt_location place;
    if (!pt_world_locate(self->source->world, self->camera.position, &place)) return 1;
    const pt_range faces = desc->cells[place.cell].faces;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t id = faces.first; id < faces.first + faces.count; id++) {
        for (uint32_t i = 0; i < desc->polygons[id].point_count; i++) {
            low = fmin(low, desc->polygons[id].points[i].z);
            high = fmax(high, desc->polygons[id].points[i].z);
        }
    }
    return high - low;
}
