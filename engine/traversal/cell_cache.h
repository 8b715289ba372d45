// Projects each cell once for a viewpoint, when a walk first reaches it.
#pragma once

#include "engine/projection/project.h"
#include "engine/traversal/state.h"

#define pt_cache_cell PT_KERNEL(pt_cache_cell)
pt_projected_cell *pt_cache_cell(pt_walk *walk, uint32_t cell);

// As the current pass sees it.
PT_INLINE pt_projected_cell *projected_cell(pt_walk *walk, uint32_t cell) {
    const pt_projected_slot *slot = &walk->cells[cell];
    return slot->viewpoint_serial == walk->viewpoint_serial ? slot->projected
                                                            : pt_cache_cell(walk, cell);
}
