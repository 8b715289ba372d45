// Holds the picture of a scene that was cut from a soup against the polygons as read. The engine
// names the walls of the cut, which the reference has never seen, so it matches them by itself.
#pragma once

#include "bench/verify/recheck.h"

// One thread's view of the cut. A tracer of the soup as read points to it.
struct cut_soup {
    const scene *source;
    tracer cells;                     // Of the cut, for the causes of repairs and cut-offs only.
    uint32_t last_wall, last_polygon; // The last pair that matched.
};

// Whether the engine's `id` may be shown for the polygon as read: it is that polygon, or a wall of
// the cut that lies exactly in its plane, with its material and light.
bool id_stands_for(const tracer *with, uint32_t id, uint32_t polygon);

// recheck_pixel, with no allowance that the soup as one cell would not get.
pixel_verdict recheck_soup_pixel(const tracer *with, pt_draw draw, uint32_t x, uint32_t y,
                                 drawn_pixel drawn);
