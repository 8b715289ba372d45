#include "engine/projection/viewpoint.h"

pt_viewpoint pt_viewpoint_through(const pt_viewpoint *viewpoint, const pt_world *world,
                                  uint32_t face) {
    const pt_surface *opening = pt_surface_of(world, face);
    const pt_transform *teleport = world->teleports[face];
    const pt_vec3 normal = opening->normal;
    pt_viewpoint next = *viewpoint;
    pt_vec3 *const directions[] = {&next.to_x,  &next.to_y,       &next.to_w,   &next.ray_x,
                                   &next.ray_y, &next.ray_origin, &next.heading};
    for (size_t i = 0; i < sizeof directions / sizeof directions[0]; i++) {
        const pt_vec3 direction = *directions[i];
        *directions[i] = teleport ? transform_direction(teleport, direction)
                                  : mul_add(direction, normal, -2 * dot(direction, normal));
    }
    next.eye = teleport
                   ? transform_point(teleport, viewpoint->eye)
                   : mul_add(viewpoint->eye, normal, -2 * pt_height_above(opening, viewpoint->eye));
    if (!teleport) next.winding = -viewpoint->winding;
    next.bounces++;
    next.entrance_normal = teleport ? transform_direction(teleport, normal) : normal;
    next.entrance = pt_inverse_depth_of(viewpoint, opening, 1 - PT_DEPTH_BIAS);
    return next;
}

pt_vec3 pt_sprite_right(const pt_viewpoint *viewpoint) {
    const pt_vec3 right = {viewpoint->heading.y, -viewpoint->heading.x, 0};
    const double size = length(right);
    return size > 1e-9 ? scaled(right, 1 / size) : (pt_vec3){1, 0, 0};
}
