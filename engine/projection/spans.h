// Arithmetic on the rows of windows, a vector of rows at a time.
#pragma once

#include "engine/base/scratch.h"
#include "engine/projection/window.h"
#include "engine/simd/simd.h"

// A bit for each that `near` does not meet. See rects_meet.
PT_INLINE uint32_t rects_missed(pt_rect near, vu64 others) {
    return nonzero_bits(~(0xfffefffefffefffe - (near << 32 | near >> 32) - others) &
                        0x8000800080008000);
}

PT_INLINE vi firsts_of(vu spans) { return (vi)(spans & 0xffff); }
PT_INLINE vi ends_of(vu spans) { return (vi)(spans >> 16); }
PT_INLINE vu spans_between(vi first, vi end) {
    return (vu)select_i(first < end, first | (vi)((vu)end << 16), splat_i(-1));
}

// The rows from `y` on, cut to a rectangle within the window's. An empty row need not be
// PT_NO_SPAN.
PT_INLINE vu spans_within(pt_window window, pt_rect rect, int32_t y) {
    const vu spans = load_u(spans_at(window, y));
    const vi inside =
        (vu)(lane_numbers() + (y - top_of(rect))) < (uint32_t)(bottom_of(rect) - top_of(rect));
    return (vu)max_i(firsts_of(spans), splat_i(left_of(rect))) |
           (vu)(min_i(ends_of(spans), splat_i(right_of(rect))) & inside) << 16;
}

// From the leftmost pixel of the rows to the rightmost. It ends at 0 if all are PT_NO_SPAN.
PT_INLINE pt_span span_around(vu spans) {
    const vu mirrored = ((spans ^ 0x7fff0000) | (vu)((vi)spans >> 31)) & 0x7fff7fff;
    return least_halves(mirrored) ^ 0x7fff0000;
}

// From the first pixel of either span to the last of either.
PT_INLINE vu spans_around(vu a, vu b) {
    return merge_bits(0xffff, (vu)min_i(firsts_of(a), firsts_of(b)), (vu)max_i((vi)a, (vi)b));
}

// The same window, with spans of its own for all the rows of the tile.
PT_INLINE pt_window pt_copy_window(pt_scratch *scratch, pt_rect tile, pt_window window) {
    const int32_t first_row = top_of(tile), rows = bottom_of(tile) - first_row;
    pt_span *spans = pt_tile_memory(scratch, (size_t)rows * sizeof *spans);
    for (int32_t y = 0; y < rows; y += PT_LANES) store_u(spans + y, splat_u(PT_NO_SPAN));
    for (int32_t y = top_of(window.rect) & -PT_LANES; y < bottom_of(window.rect); y += PT_LANES)
        store_u(spans + (y - first_row), load_u(spans_at(window, y)));
    return (pt_window){spans + (group_of(top_of(window.rect)) - first_row), window.rect};
}

// A copy of a window, with another rectangle within the tile.
PT_INLINE pt_window pt_with_rect(pt_window copy, pt_rect rect) {
    return (pt_window){spans_at(copy, group_of(top_of(rect))), rect};
}

// Adds a part to a copy of a window. False, with nothing changed, if some row would have a gap or
// an overlap.
PT_INLINE bool pt_join_window(pt_window *copy, pt_window part) {
    const int32_t top = top_of(part.rect) & -PT_LANES, bottom = bottom_of(part.rect);
    vu gaps = {0};
    for (int32_t y = top; y < bottom; y += PT_LANES) {
        const vu own = load_u(spans_at(*copy, y)), added = load_u(spans_at(part, y));
        const vu inner_ends = own ^ added ^ spans_around(own, added);
        gaps |= inner_ends ^ inner_ends >> 16;
    }
    if (less_bits_i(splat_i(0), firsts_of(gaps))) return false;
    for (int32_t y = top; y < bottom; y += PT_LANES) {
        pt_span *row = (pt_span *)spans_at(*copy, y);
        store_u(row, spans_around(load_u(row), load_u(spans_at(part, y))));
    }
    *copy = pt_with_rect(*copy, rect_around(copy->rect, part.rect));
    return true;
}

// All the pixels of a rectangle.
PT_INLINE pt_window pt_window_of(pt_scratch *scratch, pt_rect rect) {
    const int32_t first_row = group_of(top_of(rect)), rows = bottom_of(rect) - first_row;
    const vi span = splat_i((int32_t)pt_span_of(left_of(rect), right_of(rect)));
    pt_span *spans = pt_tile_memory(scratch, (size_t)rows * sizeof *spans);
    for (int32_t y = 0; y < rows; y += PT_LANES) {
        const vi row = lane_numbers() + (first_row + y);
        store_u(spans + y, (vu)(span | (row < top_of(rect)) | (row >= bottom_of(rect))));
    }
    return (pt_window){spans, rect};
}
