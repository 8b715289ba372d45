// Walks the trees of details from near to far, and skips the boxes that are already hidden.
#pragma once

#include "engine/simd/simd.h"
#include "engine/visibility/state.h"

// Queues a cell's groups, with their boxes. The window must stay where it is until they are drawn.
#define pt_queue_details PT_KERNEL(pt_queue_details)
void pt_queue_details(pt_visibility *state, uint32_t cell, const pt_screen_box *boxes,
                      const pt_window *window);

#define pt_draw_details PT_KERNEL(pt_draw_details)
void pt_draw_details(pt_visibility *state);
