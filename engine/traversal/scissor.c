// A screen rectangle per visit, after Luebke and Georges.
#include "engine/traversal/conservative.h"

static void visit(pt_walk *walk, pt_budget *budget, pt_visit cell, pt_rect frustum) {
    if (!enter_path(walk, budget, cell)) return;
    for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (!inside_rect(frustum, &p)) continue;
        if (is_portal(&p))
            visit(walk, budget, cell_behind(&p), rect_overlap(frustum, p.entry->polygon.rect));
        else
            draw_once(&p);
    }
    leave_path(cell);
}

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) {
    pt_budget budget = full_budget();
    visit(walk, &budget, start, tile.rect);
    widen_if_spent(walk, &budget, start);
}
