// Puts polygons on the screen.
#pragma once

#include "engine/simd/simd.h"
#include "engine/traversal/state.h"

// Fills a rectangle per lane, and PT_EDGE_FLOATS floats per corner of the pack.
#define pt_project_pack PT_KERNEL(pt_project_pack)
void pt_project_pack(const pt_viewpoint *viewpoint, const pt_pack *pack,
                     pt_rect rects[PT_PACK_SIZE], float *edges);

// A rectangle around all that a box can show.
#define pt_project_bounds PT_KERNEL(pt_project_bounds)
pt_rect pt_project_bounds(const pt_viewpoint *viewpoint, const pt_bounds *bounds);

// Makes the sight of a cell and remembers it in `slot`.
#define pt_project_cell PT_KERNEL(pt_project_cell)
pt_projected_cell *pt_project_cell(pt_walk *walk, const pt_viewpoint *viewpoint, uint32_t cell,
                                   bool walls_first, pt_projected_slot *slot);
