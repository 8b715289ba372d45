// Bounds the walk of a loose frustum: one that may hold more than is visible. Such a walk can only
// draw whole polygons, and could visit cells without end.
#pragma once

#include "engine/traversal/visit.h"

_Static_assert(PT_WHOLE, "a conservative variant cannot draw clipped");

// Whether a polygon faces the eye and its rectangle meets `rect`.
PT_INLINE bool inside_rect(pt_rect rect, const pt_candidate *p) {
    PT_COUNT(p->walk, frustum_tests, 1);
    return rects_meet(rect, screen_polygon_of(p)->rect);
}

PT_INLINE void draw_once(pt_candidate *p) {
    if (!is_drawn(p)) draw_as(p->entry->role, p->walk->pass.bounds, p);
}

// Clears a cell's marks if they are from another pass, and says whether they were.
PT_INLINE bool first_marks(const pt_walk *walk, pt_projected_cell *projected) {
    if (marks_of(projected)->pass == walk->pass.serial) return false;
    marks_of(projected)->pass = walk->pass.serial;
    marks_of(projected)->pending = false;
    marks_of(projected)->rect = PT_NO_RECT;
    return true;
}

PT_INLINE bool is_spent(const pt_budget *budget) { return budget->visits_left < 0; }

// Pays for reaching a cell. False once the budget is spent.
PT_INLINE bool afford(pt_walk *walk, pt_budget *budget, pt_projected_cell *projected) {
    if (is_spent(budget)) return false;
    budget->visits_left += first_marks(walk, projected) ? PT_VISITS_PER_CELL : -1;
    return !is_spent(budget);
}

// Cells that wait for a visit, oldest first, linked through their marks.
typedef struct pt_queue {
    pt_projected_cell *head, *tail;
} pt_queue;

PT_INLINE void enqueue(pt_queue *queue, pt_visit cell) {
    marks_of(cell.projected)->next = NULL;
    marks_of(cell.projected)->depth = cell.depth;
    *(queue->head ? &marks_of(queue->tail)->next : &queue->head) = cell.projected;
    queue->tail = cell.projected;
}

PT_INLINE pt_visit dequeue(pt_queue *queue) {
    pt_projected_cell *projected = queue->head;
    queue->head = marks_of(projected)->next;
    return (pt_visit){projected, marks_of(projected)->depth};
}

// With the budget spent, takes the whole tile as the frustum and enters each cell once. A cell that
// has had that frustum is marked with a rectangle larger than any tile's.
__attribute__((unused)) static void widen_if_spent(pt_walk *walk, const pt_budget *budget,
                                                   pt_visit start) {
    if (!is_spent(budget)) return;
    PT_COUNT(walk, widenings, 1);
    const pt_rect everything = 0;
    pt_queue queue = {0};
    marks_of(start.projected)->rect = everything;
    enqueue(&queue, start);
    while (queue.head) {
        const pt_visit cell = dequeue(&queue);
        for (uint32_t i = 0, count = count_visit(walk, cell); i < count; i++) {
            pt_candidate p = polygon_of(walk, cell, i);
            if (!inside_rect(walk->pass.bounds.rect, &p)) continue;
            if (!is_portal(&p)) {
                draw_once(&p);
                continue;
            }
            const pt_visit next = cell_behind(&p);
            if (!next.projected) continue;
            if (!first_marks(walk, next.projected) && marks_of(next.projected)->rect == everything)
                continue;
            marks_of(next.projected)->rect = everything;
            enqueue(&queue, next);
        }
    }
}

// The inward normal of the plane through the eye and one of a rectangle's four sides.
PT_INLINE pt_vec3 side_plane(const pt_viewpoint *viewpoint, pt_rect rect, int side) {
    const int32_t edges[] = {left_of(rect), top_of(rect), right_of(rect), bottom_of(rect)};
    const pt_vec3 normal =
        mul_add(side % 2 ? viewpoint->to_y : viewpoint->to_x, viewpoint->to_w, 0.5 - edges[side]);
    return scaled(normal, (side < 2 ? 1 : -1) / length(normal));
}
