// Breadth first, with one rectangle per cell that grows to hold every way in, as in Descent.
#include "engine/traversal/conservative.h"

static void reach(pt_walk *walk, pt_budget *budget, pt_queue *queue, pt_visit cell, pt_rect rect) {
    if (!cell.projected) return;
    pt_projected_cell *projected = cell.projected;
    const bool known = marks_of(projected)->pass == walk->pass.serial;
    const pt_rect grown = known ? rect_around(marks_of(projected)->rect, rect) : rect;
    if (known && grown == marks_of(projected)->rect) return;
    if (!known || !marks_of(projected)->pending) {
        if (!afford(walk, budget, projected)) return;
        enqueue(queue, cell);
    }
    marks_of(projected)->rect = grown;
    marks_of(projected)->pending = true;
}

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) {
    pt_budget budget = full_budget();
    pt_queue queue = {0};
    reach(walk, &budget, &queue, start, tile.rect);
    while (queue.head && !is_spent(&budget)) {
        const pt_visit cell = dequeue(&queue);
        const pt_rect frustum = marks_of(cell.projected)->rect;
        marks_of(cell.projected)->pending = false;
        for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
            pt_candidate p = polygon_of(walk, cell, i);
            if (!inside_rect(frustum, &p)) continue;
            if (is_portal(&p))
                reach(walk, &budget, &queue, cell_behind(&p),
                      rect_overlap(frustum, p.entry->polygon.rect));
            else
                draw_once(&p);
        }
    }
    widen_if_spent(walk, &budget, start);
}
