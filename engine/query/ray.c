// Follows a ray from cell to cell.
#include "engine/base/error.h"
#include "engine/projection/camera.h"
#include "engine/query/ray_details.h"
#include "engine/world/check.h"
#include "engine/world/locate.h"

static pt_status check_ray(const pt_world *world, const pt_ray *ray, uint32_t *cell,
                           pt_error *err) {
    const double speed = length(ray->direction);
    if (!(speed >= 1e-50 && speed <= 1e50) || !isfinite(length(ray->heading)))
        return PT_REFUSE(err, "the ray's direction is zero, or it or its heading is out of range");
    if (!(ray->max_distance >= 0))
        return PT_REFUSE(err, "the ray's max_distance is %g; expected 0 or more",
                         ray->max_distance);
    if (ray->flags & ~(uint32_t)(PT_RAY_FACES_ONLY | PT_RAY_NO_HOLES))
        return PT_REFUSE(err, "the ray has a flag that is not one of pt_ray_flag");
    pt_location place = {.cell = ray->cell ? *ray->cell : 0};
    if (!pt_point_in_range(ray->origin) ||
        (!ray->cell && !pt_world_locate(world, ray->origin, &place)))
        return PT_REFUSE(err, "the ray's origin (%g, %g, %g) is in no cell", ray->origin.x,
                         ray->origin.y, ray->origin.z);
    if (place.cell >= world->cell_count)
        return PT_REFUSE(err, "there is no cell %u; the world has %u", place.cell,
                         world->cell_count);
    *cell = place.cell;
    return PT_OK;
}

static void bounce(pt_ray_segment *segment, uint32_t face, double distance, double max_distance) {
    const pt_viewpoint beyond = pt_viewpoint_through(&(pt_viewpoint){.eye = segment->origin,
                                                                     .to_w = segment->direction,
                                                                     .heading = segment->heading},
                                                     segment->world, face);
    segment->origin = beyond.eye;
    segment->direction = beyond.to_w;
    segment->heading = beyond.heading;
    segment->start = distance * (1 + PT_DEPTH_BIAS); // Nothing shows on a mirror's back.
    segment->end = max_distance;
    segment->id = PT_ID_NONE;
}

// Leaves the hit in the segment, and the rest in `out`.
static void follow(pt_ray_segment *segment, pt_limits limits, pt_hit *out) {
    const pt_world *world = segment->world;
    const double max_distance = segment->end;
    for (uint32_t depth = 0;; depth++) {
        pt_hit_details(segment, out->cell);
        pt_exit exit;
        uint32_t index;
        if (!pt_find_exit(world, out->cell, segment->origin, segment->direction, &exit, &index))
            exit = (pt_exit){exit.polygon, segment->start, exit.normal, false};
        const pt_face *face = &world->faces[index];
        const double bias = exit.is_open ? 1 + PT_DEPTH_BIAS : world->detail_depth_scale;
        if (segment->end <= exit.distance * (segment->id == PT_ID_NONE ? 1 : bias)) return;

        const bool is_open = exit.is_open && !(face->is_grate && segment->flags & PT_RAY_NO_HOLES);
        const bool bounces = face->role != PT_ROLE_PORTAL;
        if (!is_open || depth >= limits.depth || (bounces && out->bounces >= limits.bounces)) {
            segment->id = exit.polygon;
            segment->end = greater(exit.distance, 0);
            segment->normal = exit.normal;
            out->is_open = is_open;
            return;
        }
        if (bounces) bounce(segment, index, greater(exit.distance, 0), max_distance);
        out->bounces += bounces;
        out->cell = face->target;
    }
}

pt_status pt_world_cast_ray(const pt_world *world, const pt_ray *ray, pt_hit *out, pt_error *err) {
    pt_limits limits;
    pt_hit hit = {0};
    pt_status status = pt_resolve_limits(ray->limits, &limits, err);
    if (!status) status = check_ray(world, ray, &hit.cell, err);
    if (status) return status;
    const pt_vec3 heading = length(ray->heading) > 0 ? ray->heading : ray->direction;
    pt_ray_segment segment = {.world = world,
                              .origin = ray->origin,
                              .direction = ray->direction,
                              .heading = scaled(heading, 1 / length(heading)),
                              .flags = ray->flags,
                              .end = ray->max_distance > 0 ? ray->max_distance : INFINITY,
                              .id = PT_ID_NONE};
    follow(&segment, limits, &hit);
    hit.id = segment.id;
    hit.distance = segment.end;
    hit.point = mul_add(segment.origin, segment.direction, segment.end);
    if (hit.id != PT_ID_NONE) hit.normal = segment.normal;
    hit.direction = segment.direction;
    *out = hit;
    return PT_OK;
}
