// The shape of one cell: its faces turned inward, and checked to be convex and closed.
#pragma once

#include "engine/world/check.h"
#include "engine/world/polygon_shape.h"
#include "engine/world/world.h"

typedef struct pt_cell_shape {
    pt_polygon_shape *faces;
    uint32_t face_count;
    pt_bounds bounds;
    pt_cell_volume volume;
} pt_cell_shape;

// The faces live in `scratch`.
pt_status pt_shape_cell(const pt_world_desc *desc, uint32_t cell, pt_arena *scratch,
                        pt_cell_shape *out, pt_error *err);

// A copy of a polygon's points in `memory`, not yet prepared. `points` is NULL if out of memory.
pt_polygon_shape pt_copy_polygon(const pt_polygon *polygon, pt_arena *memory);
