// The camera, or its image in a mirror or beyond a teleport.
#pragma once

#include "engine/world/world.h"

// Something that is linear across the screen. Pixel centres have whole coordinates.
typedef struct pt_gradient {
    float x, y, origin;
} pt_gradient;

typedef struct pt_viewpoint {
    pt_vec3 eye;
    pt_vec3 to_x, to_y, to_w;         // An offset from the eye lands at pixel (x / w, y / w).
    pt_vec3 ray_x, ray_y, ray_origin; // A pixel's ray, scaled to w = 1, is linear in x and y.
    pt_vec3 heading;                  // The camera's yaw, which sprites stand square to.
    double winding;                   // The sign that makes a front face's edges point inward.
    pt_size size;
    uint32_t bounces;
    pt_gradient
        entrance; // The inverse depth of the mirror or teleport; what is nearer is not seen.
    pt_vec3 entrance_normal;
    uint64_t serial; // No two of a worker's viewpoints have the same.
} pt_viewpoint;

// The viewpoint through a face that is a mirror or a teleport.
pt_viewpoint pt_viewpoint_through(const pt_viewpoint *viewpoint, const pt_world *world,
                                  uint32_t face);

pt_vec3 pt_sprite_right(const pt_viewpoint *viewpoint);

// direction . ray, across the screen.
PT_INLINE pt_gradient pt_along_rays(const pt_viewpoint *viewpoint, pt_vec3 direction) {
    return (pt_gradient){(float)dot(direction, viewpoint->ray_x),
                         (float)dot(direction, viewpoint->ray_y),
                         (float)dot(direction, viewpoint->ray_origin)};
}

// What depth tests compare: `scale` / w on a surface's plane. Larger is nearer.
PT_INLINE pt_gradient pt_inverse_depth_of(const pt_viewpoint *viewpoint, const pt_surface *surface,
                                          double scale) {
    return pt_along_rays(
        viewpoint, scaled(surface->normal, -scale / pt_height_above(surface, viewpoint->eye)));
}
