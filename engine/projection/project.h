// Puts cells on the screen.
#pragma once

#include "engine/projection/projected_cell.h"
#include "engine/simd/simd.h"

// Fills a rectangle per face, and PT_EDGE_FLOATS floats per corner of the pack.
#define pt_project_pack PT_KERNEL(pt_project_pack)
void pt_project_pack(const pt_viewpoint *viewpoint, const pt_pack *pack,
                     pt_rect rects[PT_PACK_SIZE], float *edges);

// Fills `out`, which has pt_projected_bytes.
#define pt_project_cell PT_KERNEL(pt_project_cell)
void pt_project_cell(const pt_world *world, const pt_viewpoint *viewpoint, uint32_t cell,
                     pt_listing listing, pt_projected_cell *out);

// Projects an entry of a cell that was listed with PT_LIST_UNPROJECTED, and the others of its pack.
#define pt_project_entry PT_KERNEL(pt_project_entry)
void pt_project_entry(const pt_world *world, pt_projected_cell *cell, uint32_t index);
