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

// For arrays that are kept from frame to frame. If memory runs out, `items` is still valid.
uint32_t pt_next_capacity(pt_scratch *scratch, size_t needed);
void *pt_resized(pt_scratch *scratch, void *items, uint32_t capacity, size_t item_size);

// Makes room for `more` in a struct of `items`, `count` and `capacity`.
#define PT_RESERVE(scratch, array, more)                                                           \
    do {                                                                                           \
        if (__builtin_expect((array)->count + (more) <= (array)->capacity, 1)) break;              \
        const uint32_t capacity_ = pt_next_capacity(scratch, (size_t)(array)->count + (more));     \
        (array)->items = pt_resized(scratch, (array)->items, capacity_, sizeof *(array)->items);   \
        (array)->capacity = capacity_;                                                             \
    } while (0)
