// What the variants with loose frusta share. They may reach more than is visible, so they can only
// draw whole polygons, and nothing but a budget bounds their visits.
#pragma once

#include "engine/traversal/walk.h"

_Static_assert(PT_WHOLE, "a conservative variant cannot draw clipped");

// Whether a polygon faces the eye and its rectangle meets `rect`.
PT_INLINE bool inside_rect(pt_rect rect, const pt_candidate *p) {
    PT_COUNT(p->walk, frustum_tests, 1);
    return rects_meet(rect, p->entry->polygon.rect);
}

PT_INLINE void draw_once(pt_candidate *p) {
    if (!is_drawn(p)) draw(p->walk->pass.bounds, p);
}

// Clears a cell's notes if they are from another pass, and says whether they were.
PT_INLINE bool first_marks(const pt_walk *walk, pt_projected_cell *projected) {
    if (projected->marks.pass == walk->pass.serial) return false;
    projected->marks.pass = walk->pass.serial;
    projected->marks.pending = false;
    projected->marks.rect = PT_NO_RECT;
    return true;
}

// A pass may visit the cells that it has found this often on average, once past a few visits.
enum { PT_VISITS_PER_CELL = 16, PT_FREE_VISITS = 256 };

typedef struct pt_budget {
    int64_t visits_left;
} pt_budget;

PT_INLINE pt_budget full_budget(void) { return (pt_budget){PT_FREE_VISITS}; }
PT_INLINE bool is_spent(const pt_budget *budget) { return budget->visits_left < 0; }

// Pays for reaching a cell. False once the budget is spent.
PT_INLINE bool afford(pt_walk *walk, pt_budget *budget, pt_projected_cell *projected) {
    if (is_spent(budget)) return false;
    budget->visits_left += first_marks(walk, projected) ? PT_VISITS_PER_CELL : -1;
    return !is_spent(budget);
}

// Cells that wait for a visit, oldest first, linked through their notes.
typedef struct pt_queue {
    pt_projected_cell *head, *tail;
} pt_queue;

PT_INLINE void enqueue(pt_queue *queue, pt_visit cell) {
    cell.projected->marks.next = NULL;
    cell.projected->marks.depth = cell.depth;
    *(queue->head ? &queue->tail->marks.next : &queue->head) = cell.projected;
    queue->tail = cell.projected;
}

PT_INLINE pt_visit dequeue(pt_queue *queue) {
    pt_projected_cell *projected = queue->head;
    queue->head = projected->marks.next;
    return (pt_visit){projected, projected->marks.depth};
}

// With the budget spent, takes the whole tile as the frustum and enters each cell once. A cell that
// has had that frustum is marked with a rectangle larger than any tile's.
__attribute__((unused)) static void widen_if_spent(pt_walk *walk, const pt_budget *budget,
                                                   pt_visit start) {
    if (!is_spent(budget)) return;
    PT_COUNT(walk, widenings, 1);
    const pt_rect everything = 0;
    pt_queue queue = {0};
    start.projected->marks.rect = everything;
    enqueue(&queue, start);
    while (queue.head) {
        const pt_visit cell = dequeue(&queue);
        for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
            pt_candidate p = polygon_of(walk, cell, i);
            if (!inside_rect(walk->pass.bounds.rect, &p)) continue;
            if (!is_portal(&p)) {
                draw_once(&p);
                continue;
            }
            const pt_visit next = cell_behind(&p);
            if (!next.projected) continue;
            if (!first_marks(walk, next.projected) && next.projected->marks.rect == everything)
                continue;
            next.projected->marks.rect = everything;
            enqueue(&queue, next);
        }
    }
}

// For depth-first variants. A line of sight never comes back to a convex cell, but a loose frustum
// can, and would then go round for ever.
PT_INLINE bool enter_path(pt_walk *walk, pt_budget *budget, pt_visit cell) {
    if (!cell.projected || !afford(walk, budget, cell.projected) || cell.projected->marks.pending)
        return false;
    cell.projected->marks.pending = true;
    return true;
}
PT_INLINE void leave_path(pt_visit cell) { cell.projected->marks.pending = false; }

// The inward normal of the plane through the eye and one of a rectangle's four sides.
PT_INLINE pt_vec3 side_plane(const pt_viewpoint *viewpoint, pt_rect rect, int side) {
    const int32_t edges[] = {left_of(rect), top_of(rect), right_of(rect), bottom_of(rect)};
    const pt_vec3 normal =
        mul_add(side % 2 ? viewpoint->to_y : viewpoint->to_x, viewpoint->to_w, 0.5 - edges[side]);
    return scaled(normal, (side < 2 ? 1 : -1) / length(normal));
}
