// Puts boxes on the screen, for culling. A box may come out too large or too near, never the
// reverse.
#pragma once

#include "engine/projection/viewpoint.h"
#include "engine/projection/window.h"

typedef struct pt_screen_box {
    pt_rect rect;  // PT_NO_RECT if it misses the frame.
    float nearest; // No detail in it has a greater inverse depth.
} pt_screen_box;

// The inverse depth of whatever reaches the plane of the eye.
#define PT_NEAREST_DEPTH 1e30F

pt_screen_box pt_project_bounds(const pt_viewpoint *viewpoint, const pt_bounds *bounds);
