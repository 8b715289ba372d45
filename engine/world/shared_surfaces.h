// Finds the walls that are parts of one surface, such as a floor that runs through many cells.
#pragma once

#include "engine/world/build.h"
#include "engine/world/polygon_shape.h"

enum { PT_SURFACE_SLOTS = 1 << 16 };

// A miss only costs a chance to share, so a slot simply keeps the latest wall that hashed to it.
typedef struct pt_surface_table {
    struct pt_surface_slot {
        uint32_t hash, face;
    } slots[PT_SURFACE_SLOTS];
} pt_surface_table;

// The surface of an earlier wall that this one can share, or 0. Then the wall must get its own.
uint32_t pt_find_shared_surface(const pt_build *build, pt_surface_table *table, uint32_t face,
                                const pt_polygon_shape *shape);
