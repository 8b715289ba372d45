// Finds the nearest detail, object or sprite on a straight part of a ray.
#pragma once

#include "engine/world/world.h"

// Past a mirror or teleport the origin is the image of the ray's own, so distances simply go on.
typedef struct pt_ray_segment {
    const pt_world *world;
    pt_vec3 origin, direction, heading;
    uint32_t flags;
    double start, end; // Each hit moves the end up.
    uint32_t id;       // Of that hit, or PT_ID_NONE.
    pt_vec3 normal;
} pt_ray_segment;

// Tries all that a cell lists, which may reach beyond it.
void pt_hit_details(pt_ray_segment *segment, uint32_t cell);
