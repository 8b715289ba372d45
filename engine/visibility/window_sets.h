// Gathers the windows through which each of many things is seen, and joins them into few. What a
// portal shows lies within that portal's window, so a thing in many cells mostly needs just one.
#pragma once

#include "engine/projection/spans.h"
#include "engine/visibility/state.h"

PT_INLINE bool holds_window(pt_window outer, pt_window inner) {
    if (outer.spans == inner.spans && outer.rect == inner.rect) return true;
    if (top_of(inner.rect) < top_of(outer.rect) || bottom_of(inner.rect) > bottom_of(outer.rect))
        return false;
    vi beyond = {0};
    for (int32_t y = top_of(inner.rect) & -PT_LANES; y < bottom_of(inner.rect); y += PT_LANES) {
        const vu a = load_u(spans_at(outer, y)), b = load_u(spans_at(inner, y));
        beyond |= (firsts_of(b) - firsts_of(a)) | (((vi)a >> 16) - ((vi)b >> 16));
    }
    return !less_bits_i(beyond, splat_i(0));
}

// Whether their union has one span in each row.
PT_INLINE bool windows_touch(pt_window a, pt_window b) {
    vi gaps = {0};
    const int32_t bottom = lesser_int(bottom_of(a.rect), bottom_of(b.rect));
    for (int32_t y = greater_int(top_of(a.rect), top_of(b.rect)) & -PT_LANES; y < bottom;
         y += PT_LANES) {
        const vu one = load_u(spans_at(a, y)), other = load_u(spans_at(b, y));
        gaps |= ((ends_of(one) - firsts_of(other)) | (ends_of(other) - firsts_of(one))) &
                ~(vi)(one | other);
    }
    return !less_bits_i(gaps, splat_i(0));
}

PT_INLINE void widen_window(pt_visibility *state, pt_set_window *whole, pt_window part) {
    if (!whole->is_copy) whole->window = pt_copy_window(state->scratch, state->tile, whole->window);
    whole->is_copy = true;
    for (int32_t y = top_of(part.rect) & -PT_LANES; y < bottom_of(part.rect); y += PT_LANES) {
        pt_span *row = (pt_span *)spans_at(whole->window, y);
        store_u(row, spans_around(load_u(row), load_u(spans_at(part, y))));
    }
    whole->window = pt_with_rect(whole->window, rect_around(whole->window.rect, part.rect));
}

// Returns the window that it has added to the list, or NULL if an earlier one now holds it.
PT_INLINE pt_set_window *pt_add_to_set(pt_visibility *state, pt_window_sets *sets, uint32_t thing,
                                       pt_window window) {
    enum { TRIES = 4 };
    pt_set_head *head = &sets->heads[thing];
    const uint32_t latest = head->pass == state->pass ? head->latest : UINT32_MAX;
    for (uint32_t at = latest, i = 0; at != UINT32_MAX && i < TRIES && state->joins_windows; i++) {
        pt_set_window *earlier = &sets->items[at];
        if (holds_window(earlier->window, window)) return NULL;
        if (windows_touch(earlier->window, window)) {
            widen_window(state, earlier, window);
            return NULL;
        }
        at = earlier->previous;
    }
    PT_RESERVE(state->scratch, sets, 1);
    *head = (pt_set_head){state->pass, sets->count};
    pt_set_window *added = &sets->items[sets->count++];
    added->window = window;
    added->thing = thing;
    added->previous = latest;
    added->is_copy = false;
    return added;
}
