// A convex polygon on the screen: a rectangle around it, and a line for each edge.
#pragma once

#include "engine/projection/window.h"
#include "engine/world/world.h"

// The edges of a pack are stored side by side too: these are offsets from a polygon's lane.
enum {
    PT_EDGE_SLOPE = 0,
    PT_EDGE_LEFT = PT_PACK_SIZE,
    PT_EDGE_RIGHT = 2 * PT_PACK_SIZE,
    PT_EDGE_FLOATS = 3 * PT_PACK_SIZE,
};

typedef struct pt_screen_polygon {
    pt_rect rect; // PT_NO_RECT if it faces away or misses the frame.
    const float *edges;
    uint32_t edge_count; // PT_MIN_CORNERS can always be read.
} pt_screen_polygon;
