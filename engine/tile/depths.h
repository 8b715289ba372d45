// Writes the depth plane, for the pixels that a polygon has won.
#pragma once

#include "engine/simd/simd.h"
#include "engine/tile/worker.h"

#define pt_write_wall_depths PT_KERNEL(pt_write_wall_depths)
void pt_write_wall_depths(const pt_worker *worker, const pt_surface *wall, pt_strips strips,
                          pt_image image);

// For a pass whose fragments have been resolved, and cut into these runs.
#define pt_write_fragment_depths PT_KERNEL(pt_write_fragment_depths)
void pt_write_fragment_depths(const pt_worker *worker, const uint32_t *starts, uint32_t count);
