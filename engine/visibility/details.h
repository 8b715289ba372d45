// Walks the trees of details from near to far, and skips the boxes that are already hidden.
#pragma once

#include "engine/simd/simd.h"
#include "engine/visibility/state.h"

// Notes a window onto a cell, and the boxes of its groups. Nearer cells are best noted first.
#define pt_add_details PT_KERNEL(pt_add_details)
void pt_add_details(pt_visibility *state, uint32_t cell, const pt_screen_box *boxes,
                    pt_window window);

// Draws each group that has been noted, through the windows onto all of its cells.
#define pt_draw_details PT_KERNEL(pt_draw_details)
void pt_draw_details(pt_visibility *state);
