// A worker's memory for the frame in progress.
#pragma once

#include "engine/base/arena.h"
#include "engine/base/geometry.h"
#include <setjmp.h>

typedef struct pt_scratch {
    pt_arena tile, view;   // Each is reset when the worker starts on another of these.
    jmp_buf out_of_memory; // Set for each frame, so that kernels need not check what they call.
} pt_scratch;

// Leaves the frame if `memory` is NULL.
PT_INLINE void *pt_needed(pt_scratch *scratch, void *memory) {
    if (!memory) longjmp(scratch->out_of_memory, 1);
    return memory;
}
PT_INLINE void *pt_tile_memory(pt_scratch *scratch, size_t bytes) {
    return pt_needed(scratch, pt_arena_take(&scratch->tile, bytes));
}
PT_INLINE void *pt_view_memory(pt_scratch *scratch, size_t bytes) {
    return pt_needed(scratch, pt_arena_take(&scratch->view, bytes));
}
