// Rectangles around what a pass has drawn into the occlusion buffer. Where details are sparse, they
// let most walls go by untested, and most of the buffer go uncleared.
#pragma once

#include "engine/visibility/bins.h"

PT_INLINE bool pt_has_room_for_footprint(const pt_footprints *all) {
    return all->count < PT_MAX_FOOTPRINTS - 1;
}

// Once there is no room, the last takes in all that follow.
PT_INLINE void pt_add_footprint(pt_footprints *all, pt_rect rect, float farthest) {
    if (all->count == PT_MAX_FOOTPRINTS) {
        all->rects[PT_MAX_FOOTPRINTS - 1] = rect_around(all->rects[PT_MAX_FOOTPRINTS - 1], rect);
        all->farthest[PT_MAX_FOOTPRINTS - 1] = 0;
        return;
    }
    all->rects[all->count] = rect;
    all->farthest[all->count++] = farthest;
}

// A bit for each that meets the rectangle.
PT_INLINE uint32_t pt_footprints_in(const pt_footprints *all, pt_rect rect) {
    uint32_t missed = 0;
    for (uint32_t i = 0; i < all->count; i += PT_DOUBLE_LANES)
        missed |= rects_missed(rect, load_u64(&all->rects[i])) << i;
    return ~missed & (uint32_t)((UINT64_C(1) << all->count) - 1);
}

// Around the parts of `rect` in which the plane may be in front of the chosen footprints.
PT_INLINE pt_rect pt_rect_in_front(const pt_footprints *all, uint32_t chosen, pt_rect rect,
                                   pt_gradient plane) {
    // The corner of a rectangle at which the plane is the nearest.
    const bool right = plane.x > 0, below = plane.y > 0;
    pt_rect around = PT_NO_RECT;
    for (; chosen; chosen &= chosen - 1) {
        const int i = __builtin_ctz(chosen);
        const pt_rect part = rect_overlap(rect, all->rects[i]);
        const int32_t x = left_of(part) + (right_of(part) - 1 - left_of(part)) * right;
        const int32_t y = top_of(part) + (bottom_of(part) - 1 - top_of(part)) * below;
        const bool behind =
            plane.x * (float)x + (plane.y * (float)y + plane.origin) <= all->farthest[i];
        around = rect_around(around, part | (PT_NO_RECT & -(uint64_t)behind));
    }
    return around;
}

// About that of the bins that it meets.
PT_INLINE int64_t area_with_margin(pt_rect rect) {
    return (int64_t)(right_of(rect) - left_of(rect) + PT_BIN_WIDTH) *
           (bottom_of(rect) - top_of(rect) + PT_BIN_HEIGHT);
}

typedef void pt_bin_clearer(const pt_visibility *state, uint32_t bin);

// At least once for each bin that a footprint meets.
PT_INLINE void pt_clear_under_footprints(const pt_visibility *state, pt_bin_clearer *clear) {
    const pt_footprints *all = &state->footprints;
    int64_t sum = 0;
    pt_rect extent = PT_NO_RECT;
    for (uint32_t i = 0; i < all->count; i++) {
        sum += area_with_margin(all->rects[i]);
        extent = rect_around(extent, all->rects[i]);
    }
    const bool are_sparse = !all->count || sum < area_with_margin(extent);
    for (uint32_t i = 0; i < (are_sparse ? all->count : 1); i++) {
        const pt_rect rect = are_sparse ? all->rects[i] : extent;
        for (int32_t y = group_of(top_of(rect)); y < bottom_of(rect); y += PT_BIN_HEIGHT) {
            const uint32_t last = pt_bin_index(state, right_of(rect) - 1, y);
            for (uint32_t bin = pt_bin_index(state, left_of(rect), y); bin <= last; bin++)
                clear(state, bin);
        }
    }
}

// Before anything is drawn into the bins.
PT_INLINE void pt_open_bins(pt_visibility *state) {
    for (; state->clear_bins < state->strip_count / 8; state->clear_bins++)
        pt_clear_bin(state, state->clear_bins);
    state->bins_are_open = true;
}

// Leaves them clear for the next pass.
PT_INLINE void pt_close_bins(pt_visibility *state) {
    if (state->bins_are_open) pt_clear_under_footprints(state, pt_clear_bin);
    state->bins_are_open = false;
}
