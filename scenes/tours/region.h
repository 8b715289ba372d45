// The cells that a tour may use, and the ways through them.
#pragma once

#include "scenes/base/array.h"
#include "scenes/tours/probe.h"

// 64 frames cannot cover more, and the bound keeps the tours of huge worlds quick.
enum { REGION_MAX_CELLS = 1 << 16 };

#define REGION_NO_CELL UINT32_MAX

typedef struct reachable_region {
    ray_probe *probe;
    double eye_height; // 0 for a flight.
    uint32_t *cells;   // The nearest to the start come first.
    uint32_t cell_count;
    // For searches.
    uint32_t search;
    uint32_t *queue;
    struct region_mark *marks;
} reachable_region;

typedef ARRAY(cell_point) route;

// The connected part of the world with the most cells, where those of the part that holds `start`
// count TOUR_START_BONUS times. `start` may be REGION_NO_CELL. False if out of memory.
bool region_create(reachable_region *out, ray_probe *probe, uint32_t start, double eye_height);
void region_free(reachable_region *region);

// The middles of the cells and of the openings on the way, in turn, and then `to`. Each can be
// reached from the one before in a straight line. Empty if there is no way; false if out of memory.
bool region_route(reachable_region *region, uint32_t from, cell_point to, route *out);

// From worst to best.
typedef enum clearance {
    CLEARANCE_IN_OBJECT, // In an object or a sprite.
    CLEARANCE_OFF_FLOOR, // Off the floor, as where the ceiling is too low.
    CLEARANCE_NEAR_WALL, // Against a wall.
    CLEARANCE_FREE,
} clearance;

// Moves a point up or down to eye height, unless the result is CLEARANCE_OFF_FLOOR.
clearance region_stand(const reachable_region *region, cell_point *at);
