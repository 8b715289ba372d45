// How many openings a walk through the cells can have passed when it comes to a cell. Every variant
// enters only portals that face the eye, so the longest route through those is a bound for all.
#pragma once

#include "bench/verify/cell_table.h"
#include "bench/verify/projection.h"

// One thread's memory of the routes in its last few views.
typedef struct route_finder route_finder;

// NULL if out of memory. The arguments must outlive it.
route_finder *route_finder_create(const pt_world_desc *desc, const cell_table *cells,
                                  projector *projections);
void route_finder_destroy(route_finder *finder); // Accepts NULL.

// Where the routes of one view begin, and how many openings lie before that.
typedef struct route_start {
    uint32_t cell, depth;
} route_start;

// Where routes go on behind an opening, with the depth of the longest that leads through it.
// Counting stops once it has passed `limit`. The depth is 0 if no route leads there.
route_start longest_route_through(route_finder *finder, const view *from, route_start start,
                                  uint32_t limit, uint32_t opening);
