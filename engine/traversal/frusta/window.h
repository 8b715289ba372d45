// The exact frustum: for each row of the tile, the pixels that are still open.
#pragma once

#include "engine/traversal/visit.h"

typedef pt_window pt_frustum;

PT_INLINE pt_frustum frustum_of_pass(pt_walk *walk) { return walk->pass.bounds; }

// Counts a visit, and returns the length of the cell's list.
PT_INLINE uint32_t begin_visit(pt_walk *walk, pt_visit cell) { return count_visit(walk, cell); }

// Whether the polygon faces the eye and covers a pixel centre of the frustum.
PT_INLINE bool inside(pt_frustum frustum, pt_candidate *p) {
    PT_COUNT(p->walk, frustum_tests, 1);
    return cut_to(frustum, p);
}

// The frustum through a portal that is inside. `inside` has done the work.
PT_INLINE pt_frustum clip(pt_frustum frustum, const pt_candidate *p) {
    (void)frustum;
    return p->cut;
}

// Queues the polygon's spans for filling. A face that is turned away has none.
PT_INLINE void draw(pt_frustum frustum, pt_candidate *p) { draw_as(p->entry->role, frustum, p); }

PT_INLINE void finish_walk(pt_walk *walk, pt_visit start) { (void)walk, (void)start; }
