// The list of a pass's fragments, and the depth tests that leave each pixel to one of them.
#pragma once

#include "engine/simd/simd.h"
#include "engine/visibility/state.h"

// Compares depths where fragments overlap, and drops those that are left without pixels.
#define pt_resolve_fragments PT_KERNEL(pt_resolve_fragments)
void pt_resolve_fragments(pt_visibility *state);

// Makes room for the fragments of some more polygons, and for their primitives.
PT_INLINE void pt_reserve_polygons(pt_visibility *state, uint32_t count) {
    // Very many layers at about one depth would otherwise take memory without bound.
    if (__builtin_expect(state->fragments.strips.count > state->crowded_count, 0)) {
        (state->only_lists ? state->take_listed : pt_resolve_fragments)(state);
        state->crowded_count += state->fragments.strips.count;
    }
    const size_t needed =
        state->fragments.strips.count + (size_t)count * state->strip_count + PT_LIST_SLACK;
    if (__builtin_expect(needed > state->fragments.capacity, 0)) pt_grow_fragments(state, needed);
    PT_RESERVE(state->scratch, &state->primitives, count);
}

// For the fragments from `first` on, which were made with PT_LIST_ONLY: keeps the pixels that lie
// beyond the mirror or teleport that the pass comes through.
#define pt_cut_at_entrance PT_KERNEL(pt_cut_at_entrance)
void pt_cut_at_entrance(pt_visibility *state, uint32_t first, const pt_depth_plane *plane);

// Drops those from `first` on that have no pixels.
#define pt_drop_empty_fragments PT_KERNEL(pt_drop_empty_fragments)
void pt_drop_empty_fragments(pt_fragments *list, uint32_t first);

// Takes the fragments from `first` on into the occlusion buffer.
#define pt_add_fragments PT_KERNEL(pt_add_fragments)
void pt_add_fragments(pt_visibility *state, uint32_t first);

// Lists where each primitive's fragments start, and then the end of the last. The list is valid
// until the next call of a function here. Returns the number of primitives.
#define pt_find_runs PT_KERNEL(pt_find_runs)
uint32_t pt_find_runs(pt_visibility *state, const uint32_t **starts);
