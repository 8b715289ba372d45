// Walls, portals and details in separate lists. It differs from `nested` in three ways: walls come
// first, no polygon is asked what it is, and one that is drawn already is not tested.
#define PT_LISTING PT_LIST_WALLS_FIRST
#include "engine/traversal/walk.h"

PT_INLINE void draw_those_inside(pt_walk *walk, pt_visit cell, pt_window frustum, pt_range list,
                                 pt_role role) {
    for (uint32_t i = list.first; i < list.first + list.count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (!is_drawn(&p) && inside(frustum, &p)) draw_as(role, frustum, &p);
    }
}

static void visit(pt_walk *walk, pt_visit cell, pt_window frustum) {
    if (!cell.projected) return;
    const uint32_t count = begin_visit(walk, cell);
    const uint32_t walls = cell.projected->wall_count, faces = cell.projected->face_count;
    draw_those_inside(walk, cell, frustum, (pt_range){0, walls}, PT_ROLE_WALL);
    for (uint32_t i = walls; i < faces; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (inside(frustum, &p)) visit(walk, cell_behind(&p), clip(frustum, &p));
    }
    draw_those_inside(walk, cell, frustum, (pt_range){faces, count - faces}, PT_ROLE_DETAILS);
}

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) { visit(walk, start, tile); }
