// What the loose kinds of frustum share. The including header defines pt_frustum.
#pragma once

#include "engine/traversal/budget.h"

// A line of sight never comes back to a convex cell, but a loose frustum can, and would then go
// round for ever. So a cell that is already on the way from the eye has an empty list.
PT_INLINE uint32_t begin_visit(pt_walk *walk, pt_visit cell) {
    if (!cell.projected) return 0;
    pt_cell_marks *marks = marks_of(cell.projected);
    const bool on_the_way = marks->pass == walk->pass.serial && marks->depth < cell.depth &&
                            walk->way_from_eye[marks->depth] == cell.projected;
    if (!afford(walk, &walk->budget, cell.projected) || on_the_way) return 0;
    marks->depth = cell.depth;
    walk->way_from_eye[cell.depth] = cell.projected;
    return count_visit(walk, cell);
}

PT_INLINE void draw(pt_frustum frustum, pt_candidate *p) {
    (void)frustum;
    draw_as(p->entry->role, p->walk->pass.bounds, p);
}

PT_INLINE void finish_walk(pt_walk *walk, pt_visit start) {
    widen_if_spent(walk, &walk->budget, start);
}
