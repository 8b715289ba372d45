// Checks a camera, places it in its cell, and turns it into a viewpoint.
#pragma once

#include "engine/projection/viewpoint.h"

typedef struct pt_placed_camera {
    pt_viewpoint viewpoint;
    uint32_t cell;
} pt_placed_camera;

// A pinhole, unless it is NULL, takes the place of `camera`.
pt_status pt_place_camera(const pt_world *world, const pt_camera *camera, const pt_pinhole *pinhole,
                          pt_size size, pt_placed_camera *out, pt_error *err);

// Checks them, or gives the defaults for NULL.
pt_status pt_resolve_limits(const pt_limits *given, pt_limits *out, pt_error *err);
