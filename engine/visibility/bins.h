// Tests and updates of the occlusion buffer, a vector of lanes at a time. A vector is PT_LANES rows
// of a bin. Each lane goes through the same steps on every instruction set.
#pragma once

#include "engine/projection/spans.h"
#include "engine/visibility/state.h"

// Where each lane's half of a strip starts, from the vector's first pixel.
PT_INLINE vi lane_lefts(void) { return (lane_numbers() & 2) * 8; }
PT_INLINE vi lane_tops(void) { return (lane_numbers() & -4) + (lane_numbers() & 1) * 2; }

// Some lanes of a bin.
typedef struct pt_bin_lanes {
    pt_bin *bin;
    uint32_t first;
    pt_word *undecided; // Of those lanes.
} pt_bin_lanes;

PT_INLINE pt_bin_lanes next_bin(pt_bin_lanes at) {
    return (pt_bin_lanes){at.bin + 1, at.first, at.undecided + PT_BIN_LANES};
}

// The left edge of the bin that holds a column of pixels.
PT_INLINE int32_t bin_left(pt_rect tile, int32_t x) {
    return ((x - left_of(tile)) & -PT_BIN_WIDTH) + left_of(tile);
}

// `y` is a multiple of PT_LANES.
PT_INLINE pt_bin_lanes lanes_at(const pt_visibility *state, int32_t x, int32_t y) {
    const size_t index = pt_bin_index(state, x, y);
    const uint32_t first = PT_LANES < PT_BIN_LANES ? (uint32_t)y % PT_BIN_HEIGHT : 0;
    return (pt_bin_lanes){&state->bins[index], first,
                          (pt_word *)&state->undecided[index * 8] + first};
}

PT_INLINE const uint32_t *stencil_of(const pt_visibility *state, pt_bin_lanes at) {
    return (const pt_word *)state->stencil + (at.undecided - (pt_word *)state->undecided);
}

typedef struct pt_occluders {
    vf whole, partial;
    vu covered;
} pt_occluders;

PT_INLINE pt_occluders occluders_at(pt_bin_lanes at) {
    return (pt_occluders){load_f(&at.bin->whole[at.first]), load_f(&at.bin->partial[at.first]),
                          load_u(&at.bin->covered[at.first])};
}

// The pixels that are in some fragment.
PT_INLINE vu taken_pixels(pt_occluders by) { return by.covered | (vu)((vi)by.whole >> 31 ^ -1); }

// Of pixels that are no nearer than `nearest`, those that may show. Earlier fragments win ties.
PT_INLINE vu unhidden(pt_occluders by, vu masks, vf nearest) {
    return kept_if_less(by.whole, nearest,
                        masks & ~dropped_if_less(by.partial, nearest, by.covered));
}

// A polygon's pixels in some lanes, and the range of their inverse depths.
typedef struct pt_lane_cover {
    vu masks;
    vf nearest, farthest;
} pt_lane_cover;

// Marks the pixels that an earlier fragment has and may keep. Returns all that one has.
PT_INLINE vu mark_overlap(pt_bin_lanes at, pt_occluders old, pt_lane_cover own) {
    pt_bin *bin = at.bin;
    const vu shared = own.masks & taken_pixels(old);
    const vu beaten =
        kept_if_less(load_f(&bin->nearest_uncovered[at.first]), own.farthest, ~old.covered);
    const vu undecided =
        dropped_if_less(load_f(&bin->nearest[at.first]), own.farthest, shared & ~beaten);
    store_u(at.undecided, load_u(at.undecided) | undecided);
    return shared;
}

PT_INLINE void add_occluder(pt_bin_lanes at, pt_occluders old, pt_lane_cover own) {
    pt_bin *bin = at.bin;
    const vu added = kept_if_less(old.whole, own.farthest, own.masks),
             covered = old.covered | added;
    const vf if_added = where_equal(covered, added, own.farthest, min_f(old.partial, own.farthest));
    const vf partial = where_equal(added, splat_u(0), old.partial, if_added);
    const vu all = splat_u(UINT32_MAX);
    const vu still_partial = (vu)where_equal(covered, all, splat_f(0), (vf)covered);
    store_f(&bin->whole[at.first], where_equal(covered, all, partial, old.whole));
    store_f(&bin->partial[at.first], partial);
    store_u(&bin->covered[at.first], still_partial);

    const vf before = load_f(&bin->nearest[at.first]);
    const vf nearest = where_equal(own.masks, splat_u(0), before, max_f(before, own.nearest));
    store_f(&bin->nearest[at.first], nearest);
    store_f(&bin->nearest_uncovered[at.first],
            where_equal(own.masks & ~still_partial, splat_u(0),
                        load_f(&bin->nearest_uncovered[at.first]), nearest));
}

// A pixel's inverse depth. Every step keeps the order of its inputs, so the values at a lane's
// corners bound the very floats that its pixels get.
PT_INLINE vf depth_along_rows(const pt_depth_plane *plane, vf y) {
    return plane->gradient.y * y + plane->gradient.origin;
}
PT_INLINE vf depth_at(const pt_depth_plane *plane, vf x, vf along_rows) {
    return min_f(max_f(plane->gradient.x * x + along_rows, splat_f(plane->farthest)),
                 splat_f(plane->nearest));
}

// The corner of each lane at which a plane is the nearest, or the farthest.
typedef struct pt_lane_corners {
    vf x, y;
} pt_lane_corners;

PT_INLINE pt_lane_corners extreme_corners(const pt_depth_plane *plane, bool nearest) {
    const vi side = splat_i(nearest ? -1 : 0);
    const vi right = (vi)splat_f(plane->gradient.x) >> 31 ^ side;
    const vi below = (vi)splat_f(plane->gradient.y) >> 31 ^ side;
    return (pt_lane_corners){to_float(lane_lefts() + (right & (PT_STRIP - 1))),
                             to_float(lane_tops() - below)};
}

PT_INLINE void pt_clear_bin(const pt_visibility *state, uint32_t index) {
    pt_bin *bin = &state->bins[index];
    pt_word *undecided = (pt_word *)&state->undecided[(size_t)index * 8];
    PT_UNROLLED_FOR (int lane = 0; lane < PT_BIN_LANES; lane += PT_LANES) {
        store_f(&bin->whole[lane], splat_f(-1));
        store_f(&bin->partial[lane], splat_f(0));
        store_u(&bin->covered[lane], splat_u(0));
        store_f(&bin->nearest[lane], splat_f(0));
        store_f(&bin->nearest_uncovered[lane], splat_f(0));
        store_u(&undecided[lane], splat_u(0));
    }
}

// Whether something in the box may show through the window.
PT_INLINE bool pt_box_may_show(const pt_visibility *state, pt_window window, pt_screen_box box) {
    const vf nearest = splat_f(box.nearest);
    const int32_t left = bin_left(state->tile, left_of(box.rect)), right = right_of(box.rect);
    for (int32_t y = top_of(box.rect) & -PT_LANES; y < bottom_of(box.rect); y += PT_LANES) {
        const vu spans = spans_within(window, box.rect, y);
        pt_bin_lanes at = lanes_at(state, left, y);
        vu showing = {0};
        for (int32_t x = left; x < right; x += PT_BIN_WIDTH, at = next_bin(at))
            showing |= unhidden(occluders_at(at), bin_masks(spans, x), nearest);
        if (nonzero_bits((vu64)showing)) return true;
    }
    return false;
}
