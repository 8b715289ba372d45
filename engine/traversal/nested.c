// The loop that tests every polygon first, and asks what it is afterwards.
#include "engine/traversal/walk.h"

static void visit(pt_walk *walk, pt_visit cell, pt_frustum frustum) {
    for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (inside(frustum, &p)) {
            if (is_portal(&p))
                visit(walk, cell_behind(&p), clip(frustum, &p));
            else if (!is_drawn(&p))
                draw(frustum, &p);
        }
    }
}

static void traverse(pt_walk *walk, pt_visit start, pt_frustum tile) { visit(walk, start, tile); }
