// The loop as Ranta-Eskola's thesis gives it. Walls are never tested, and a portal that fails the
// test is handed to `draw`.
#include "engine/traversal/walk.h"

static void visit(pt_walk *walk, pt_visit cell, pt_frustum frustum) {
    for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (is_portal(&p) && inside(frustum, &p))
            visit(walk, cell_behind(&p), clip(frustum, &p));
        else if (!is_drawn(&p))
            draw(frustum, &p);
    }
}

static void traverse(pt_walk *walk, pt_visit start, pt_frustum tile) { visit(walk, start, tile); }
