// Turns a polygon's spans into fragments, bin by bin.
#pragma once

#include "engine/visibility/bins.h"
#include "engine/visibility/fragments.h"

// What becomes of a polygon's pixels that are not hidden. They are listed in any case.
typedef enum pt_coverage_use {
    PT_LIST_ONLY,      // pt_add_fragments takes in what is left of them later.
    PT_MARK_OVERLAP,   // For the last polygons of a pass.
    PT_TAKE_OVERLAP,   // The same, but lists only the pixels that an earlier fragment has.
    PT_ADD_OCCLUDER,   // They also hide what comes later.
    PT_LIST_UNCOVERED, // Lists instead the pixels that are in no fragment.
} pt_coverage_use;

// Kernels pass constants, and so get a loop for each case.
typedef struct pt_raster_options {
    pt_coverage_use use;
    bool checks_extras; // There may be a stencil or counters.
    // A tiny polygon's range of depths bounds each lane well enough, and its rectangle each row.
    bool is_tiny;
} pt_raster_options;

// Held in registers while a polygon is drawn.
typedef struct pt_rasterizer {
    pt_lane_corners near, far;
    vu overlap; // Not 0 if any pixel was in an earlier fragment.
    pt_fragments list;
    pt_depth_plane plane;
    uint32_t owner;
    pt_raster_options options;
} pt_rasterizer;

PT_INLINE pt_rasterizer pt_start_rasterizer(pt_visibility *state, pt_raster_options options) {
    return (pt_rasterizer){.list = state->fragments, .options = options};
}

PT_INLINE void pt_start_polygon(pt_rasterizer *r, pt_depth_plane plane, uint32_t owner) {
    r->plane = plane;
    r->near = extreme_corners(&plane, true);
    r->far = extreme_corners(&plane, false);
    r->owner = owner;
}

// Returns whether any pixel was in an earlier fragment.
PT_INLINE bool pt_finish_rasterizer(pt_visibility *state, const pt_rasterizer *r) {
    state->fragments.strips.count = r->list.strips.count;
    return nonzero_bits((vu64)r->overlap);
}

PT_INLINE void append_fragments(pt_rasterizer *r, vu places, vu masks) {
    const uint32_t filled = nonzero_bits((vu64)masks), count = r->list.strips.count;
    store_chosen_u64(&r->list.strips.masks[count], filled, (vu64)masks);
    store_chosen(&r->list.strips.places[count], filled, places);
    if (r->options.use != PT_LIST_UNCOVERED) store_u(&r->list.owners[count], splat_u(r->owner));
    r->list.strips.count = count + (uint32_t)__builtin_popcount(filled);
}

PT_INLINE void count_depth_tests(const pt_visibility *state, vu masks) {
    for (int lane = 0; state->counters && lane < PT_LANES; lane++)
        state->counters->pixels_depth_tested += (uint64_t)__builtin_popcount(masks[lane]);
}

// The rows from `y` on of a polygon that lies within `rect`, or under PT_TAKE_OVERLAP, of its part
// in the bins that `rect` meets.
PT_INLINE void pt_cover_rows(const pt_visibility *state, pt_rasterizer *r, vu spans, int32_t y,
                             pt_rect rect) {
    const pt_coverage_use use = r->options.use;
    pt_span reach = !r->options.is_tiny && right_of(rect) - left_of(rect) > 2 * PT_BIN_WIDTH
                        ? span_around(spans)
                        : pt_span_of(left_of(rect), right_of(rect));
    if (use == PT_TAKE_OVERLAP)
        reach = pt_span_of(greater_int(first_of(reach), left_of(rect)),
                           lesser_int(end_of(reach), right_of(rect)));
    int32_t x = bin_left(state->tile, first_of(reach));
    const vf near_rows = depth_along_rows(&r->plane, r->near.y + (float)y);
    const vf far_rows = depth_along_rows(&r->plane, r->far.y + (float)y);
    const vu strips = (vu)lane_numbers();
    vu places =
        ((strips & 1) * PT_STRIP | (strips >> 1) * PT_STRIP_HEIGHT << 16) + (uint32_t)(x | y << 16);
    for (pt_bin_lanes at = lanes_at(state, x, y); x < end_of(reach);
         x += PT_BIN_WIDTH, places += PT_BIN_WIDTH, at = next_bin(at)) {
        vu masks = bin_masks(spans, x);
        if (r->options.checks_extras && state->has_stencil) masks &= load_u(stencil_of(state, at));
        if (use == PT_LIST_UNCOVERED) {
            masks &= ~taken_pixels(occluders_at(at));
        } else {
            const pt_occluders old = occluders_at(at);
            if (use == PT_TAKE_OVERLAP) masks &= taken_pixels(old);
            if (r->options.checks_extras)
                count_depth_tests(state,
                                  use == PT_MARK_OVERLAP ? masks & taken_pixels(old) : masks);
            const vf left = to_float(splat_i(x));
            const vf nearest = r->options.is_tiny
                                   ? splat_f(r->plane.nearest)
                                   : depth_at(&r->plane, r->near.x + left, near_rows);
            masks = unhidden(old, masks, nearest);
            // For plain details the branch would be mispredicted too often to pay.
            if (r->options.checks_extras && !nonzero_bits((vu64)masks)) continue;
            const pt_lane_cover own = {masks, nearest,
                                       r->options.is_tiny
                                           ? splat_f(r->plane.farthest)
                                           : depth_at(&r->plane, r->far.x + left, far_rows)};
            r->overlap |=
                use == PT_LIST_ONLY ? masks & taken_pixels(old) : mark_overlap(at, old, own);
            if (use == PT_ADD_OCCLUDER) add_occluder(at, old, own);
        }
        append_fragments(r, places, masks);
    }
}
