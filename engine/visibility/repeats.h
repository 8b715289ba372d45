// A cluster that reaches through a portal is listed on both sides. This keeps it from being drawn
// at a pixel twice, which would change nothing but cost depth tests.
#pragma once

#include "engine/projection/spans.h"
#include "engine/visibility/state.h"

// Finds what `window` adds to the region within `rect`: what lies to the left of the region's
// spans, and what lies to the right. A part that is empty has no spans. Extends the region where it
// stays one span a row.
PT_INLINE void pt_find_new_parts(pt_visibility *state, pt_drawn_region *region, pt_window window,
                                 pt_rect rect, pt_window parts[2]) {
    parts[0].spans = parts[1].spans = NULL;
    if (region->pass != state->pass) {
        *region = (pt_drawn_region){state->pass, window, false};
        parts[0] = window;
        return;
    }
    if (region->window.spans == window.spans) return;
    if (!region->is_copy)
        *region = (pt_drawn_region){
            state->pass, pt_copy_window(state->scratch, state->tile, region->window), true};
    vi any[2] = {{0}, {0}};
    for (int32_t y = top_of(rect) & -PT_LANES; y < bottom_of(rect); y += PT_LANES) {
        pt_span *row = (pt_span *)spans_at(region->window, y);
        const vu drawn = load_u(row), cut = spans_within(window, rect, y);
        const vi first = firsts_of(cut), end = ends_of(cut);
        const vu sides[2] = {spans_between(first, min_i(end, firsts_of(drawn))),
                             spans_between(max_i(first, ends_of(drawn)), end)};
        PT_UNROLLED_FOR (int i = 0; i < 2; i++) {
            store_u(&state->spare_spans[i][y - group_of(top_of(rect))], sides[i]);
            any[i] |= ~(vi)sides[i];
        }
        const vi joins =
            (drawn == PT_NO_SPAN) | ((first <= ends_of(drawn)) & (end >= firsts_of(drawn)));
        store_u(row, joined_spans(drawn, spans_between(first, end) | ~(vu)joins));
    }
    for (int i = 0; i < 2; i++)
        if (nonzero_bits((vu64)any[i])) parts[i] = (pt_window){state->spare_spans[i], rect};
}
