// Finds the pixels of a clipped pass that rounding left to no wall, or to two.
#pragma once

#include "engine/simd/simd.h"
#include "engine/tile/worker.h"

PT_INLINE vu hash_of(vu place) {
    const vu product = place * 0x9e3779b1;
    return product ^ product >> 15;
}

PT_INLINE vu border_hash_of(pt_window window) {
    vu sum = {0};
    for (int32_t y = top_of(window.rect) & -PT_LANES; y < bottom_of(window.rect); y += PT_LANES) {
        const vu spans = load_u(spans_at(window, y)), row = (vu)(lane_numbers() + y) << 16;
        sum += hash_of(row | spans >> 16) - hash_of(row | (spans & 0xffff));
    }
    return sum;
}

// In a watertight row, each span starts where another ends. So summing a hash of the ends, less
// that of the starts, leaves only the pass's own borders. A gap or an overlap gives another sum in
// all but one case in 2^32.
PT_INLINE bool pt_is_watertight(const pt_walk *walk) {
    vu sum = -border_hash_of(walk->pass.bounds);
    for (uint32_t i = 0; i < walk->walls.count; i++)
        sum += border_hash_of(walk->walls.items[i].window);
    for (uint32_t i = 0; i < walk->openings.count; i++)
        sum += border_hash_of(walk->openings.items[i].window);
    return !less_bits_i(sum != 0, splat_i(0));
}

// Lists them in the tile's strips, some of which come out empty. Pixels that were claimed twice are
// taken out of the pass.
#define pt_list_cracks PT_KERNEL(pt_list_cracks)
void pt_list_cracks(pt_worker *worker);
