// What a variant includes in place of walk.h if it has a loose frustum of its own.
#pragma once

#include "engine/traversal/budget.h"
#include "engine/traversal/walk.h"

// For depth-first variants. A line of sight never comes back to a convex cell, but a loose frustum
// can, and would then go round for ever.
PT_INLINE bool enter_path(pt_walk *walk, pt_budget *budget, pt_visit cell) {
    if (!cell.projected || !afford(walk, budget, cell.projected)) return false;
    pt_cell_marks *marks = marks_of(cell.projected);
    if (marks->pending) return false;
    return marks->pending = true;
}
PT_INLINE void leave_path(pt_visit cell) { marks_of(cell.projected)->pending = false; }
