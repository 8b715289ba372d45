// Finds out whether a ray runs through a crack that rounding has opened in the scene.
#pragma once

#include "bench/verify/tracer.h"

typedef struct ray_cracks {
    double width;      // Of the widest, in pixels on the screen; 0 if there is none.
    bool in_cell;      // One is between the faces of a cell, so the ray may leave the cells there.
    bool at_candidate; // One runs along the surface that was asked about.
} ray_cracks;

// The cracks that a single ray passes through before it ends. They include the hairlines that
// floats can open along any edge.
// `last_surface` is the one at which the ray ends, or ID_NOTHING.
ray_cracks cracks_on_ray(const tracer *with, const ray_search *ray, uint32_t last_surface,
                         uint32_t candidate);
