#include "bench/viewer/fly_camera.h"

#include "scenes/tours/scale.h"
#include "scenes/vector.h"

enum { MAX_CROSSINGS = 256 }; // In one move.
enum { EYE_HEIGHTS_A_SECOND = 2, HUGE_CELL = 8 };

static const pt_vec3 any_heading = {1, 0, 0}; // Only sprites have use for one.
static const double wall_gap = 0.05;          // As a share of the move that meets the wall.

void fly_camera_turn(fly_camera *self, double degrees_right, double degrees_up) {
    pt_camera *camera = &self->camera;
    camera->yaw = remainder(camera->yaw + (self->mirrored ? degrees_right : -degrees_right), 360);
    camera->pitch = fmin(fmax(camera->pitch + degrees_up, -90), 90);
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

// Takes `step` as far as the next wall, mirror or teleport, and returns what is left of it.
static pt_vec3 advance(fly_camera *self, uint32_t *cell, pt_vec3 step, double gap) {
    pt_vec3 *position = &self->camera.position;
    const pt_ray ray = {.origin = *position,
                        .direction = step,
                        .max_distance = 1,
                        .flags = PT_RAY_FACES_ONLY,
                        .limits = &(pt_limits){.depth = PT_MAX_DEPTH},
                        .cell = cell};
    pt_hit hit;
    if (pt_world_cast_ray(self->source->world, &ray, &hit, NULL) || hit.id == PT_ID_NONE) {
        *position = vec3_add(*position, step);
        return (pt_vec3){0};
    }
    const double reach = hit.distance;
    *cell = hit.cell;
    if (!hit.is_open) {
        const double share = fmax(reach + gap / vec3_dot(hit.normal, step), 0);
        *position = vec3_add_scaled(*position, step, share);
        const pt_vec3 slide = vec3_add_scaled(step, hit.normal, -vec3_dot(step, hit.normal));
        return vec3_scale(slide, 1 - share);
    }
    *position = vec3_add_scaled(*position, step, reach);
    const pt_vec3 rest = vec3_scale(step, 1 - reach);
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    const surface opening = surface_at(self->surfaces, hit.id, any_heading, points);
    if (opening.kind == PT_MIRROR)
        self->mirrored = !self->mirrored;
    else
        *cell = self->source->desc.polygons[hit.id].target;
    if (opening.kind != PT_MIRROR && !opening.teleport) return rest;
    const pt_transform motion = surface_motion(&opening);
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
    // Which polygons of a mesh are walls depends on its cut, and its doors do not open.
    if (self->source->soup.count) {
        moved.camera.position = vec3_add(place.eye, step);
        step = (pt_vec3){0};
    }
    for (int i = 0; i < MAX_CROSSINGS && vec3_length(step) > 1e-6 * gap; i++)
        step = advance(&moved, &place.cell, step, gap);
    if (gap > 0 && pt_world_locate(self->source->world, moved.camera.position, &place))
        *self = moved;
}

static double headroom(const fly_camera *self) {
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

static double path_extent(const scene *source) {
    pt_vec3 low = source->frames[0].camera.position, high = low;
    for (uint32_t i = 1; i < source->frame_count; i++) {
        low = vec3_min(low, source->frames[i].camera.position);
        high = vec3_max(high, source->frames[i].camera.position);
    }
    return vec3_distance(low, high);
}

double fly_camera_natural_speed(const fly_camera *self) {
    const scene_soup *soup = &self->source->soup;
    soup_scale scale;
    if (soup->count && soup_measure_scale(soup, &scale) && scale.eye_height > 0)
        return EYE_HEIGHTS_A_SECOND * scale.eye_height;
    // The cells of an exported mesh reach far out into the background.
    const double speed = 2 * headroom(self), extent = path_extent(self->source);
    return extent > 0 && speed > HUGE_CELL * extent ? extent / 4 : speed;
}
