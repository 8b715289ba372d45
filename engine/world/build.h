// The steps of compiling a world, in their order.
#pragma once

#include "engine/world/check.h"
#include "engine/world/world.h"

typedef struct pt_build {
    const pt_world_desc *desc;
    pt_world *world;
    size_t face_capacity;
    pt_arena scratch;
    pt_error *err;
} pt_build;

pt_status pt_build_cells(pt_build *build);
pt_status pt_check_openings(const pt_build *build);
pt_status pt_build_details(pt_build *build); // Grates, objects and sprites too.

// Counts a cell's walls and ranks its faces, after any of them has changed its role.
void pt_rank_faces(pt_world *world, uint32_t cell);
