// `nested` with one of the mistakes that portal renderers are known for. FAULT says which.
#include "engine/traversal/walk.h"

#include "engine/traversal/queries.h"
#include "engine/world/bake.h"

typedef enum fault { SHARED_FLAG, VISITED_FLAG, ANY_VERTEX, SMALL_WINDOW, NO_CULLING } fault;
static const fault planted = FAULT;

// A cell that is seen through two portals needs a visit, and its walls a drawing, for each.
static bool first_time(const pt_walk *walk, uint32_t *flag) {
    const bool first = *flag != walk->pass.serial;
    *flag = walk->pass.serial;
    return first;
}

// Misses a polygon whose middle fills the frustum.
static bool has_vertex_inside(pt_window frustum, const pt_candidate *p) {
    const pt_viewpoint *viewpoint = p->cell.projected->viewpoint;
    for (uint32_t i = 0; i < p->entry->polygon.edge_count; i++) {
        const pt_vec3 offset = sub(corner_at(p, i), viewpoint->eye);
        const double w = dot(offset, viewpoint->to_w);
        const double x = dot(offset, viewpoint->to_x), y = dot(offset, viewpoint->to_y);
        if (x >= w * (left_of(frustum.rect) - 1) && x <= w * right_of(frustum.rect) &&
            y >= w * (top_of(frustum.rect) - 1) && y <= w * bottom_of(frustum.rect))
            return true;
    }
    return false;
}

static pt_window without_last_column(pt_walk *walk, pt_window window) {
    pt_span *narrowed = pt_tile_memory(&walk->scratch, span_bytes(window.rect));
    memset(narrowed, 0xff, span_bytes(window.rect));
    for (int32_t y = top_of(window.rect); y < bottom_of(window.rect); y++) {
        const pt_span span = *spans_at(window, y);
        if (first_of(span) < end_of(span) - 1)
            narrowed[y - group_of(top_of(window.rect))] =
                pt_span_of(first_of(span), end_of(span) - 1);
    }
    return (pt_window){narrowed, window.rect};
}

// Where walls are drawn untested, as in `combined`, the back of a thin one ties with its front.
static void show_both_sides(const pt_candidate *p) {
    const pt_pack_slot slot = slot_of_face(p);
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    pt_polygon_shape shape = {points, p->entry->polygon.edge_count, .normal = pt_slot_normal(slot)};
    for (uint32_t i = 0; i < shape.count; i++) points[i] = pt_slot_corner(slot, i);
    if (pt_height_above_face(slot, p->cell.projected->viewpoint->eye) < 0) pt_flip_polygon(&shape);
    const pt_pack *pack =
        pt_needed(&p->walk->scratch, pt_bake_packs(&p->walk->scratch.tile, &shape, 1));
    float *edges =
        pt_tile_memory(&p->walk->scratch, pack->corner_count * sizeof(float[PT_EDGE_FLOATS]));
    pt_rect rects[PT_PACK_SIZE];
    pt_project_pack(p->cell.projected->viewpoint, pack, rects, edges);
    p->entry->polygon.rect = rects[0];
    p->entry->polygon.edges = edges;
}

static void visit(pt_walk *walk, pt_visit cell, pt_window frustum) {
    if (planted == VISITED_FLAG && cell.projected &&
        !first_time(walk, &marks_of(cell.projected)->pass))
        return;
    for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (planted == NO_CULLING && is_wall(&p)) show_both_sides(&p);
        if (planted == ANY_VERTEX && is_wall(&p) && !has_vertex_inside(frustum, &p)) continue;
        if (!(planted == NO_CULLING && is_wall(&p)) && !inside(frustum, &p)) continue;
        if (is_portal(&p)) {
            const pt_window beyond = clip(frustum, &p);
            visit(walk, cell_behind(&p),
                  planted == SMALL_WINDOW ? without_last_column(walk, beyond) : beyond);
        } else if (planted == SHARED_FLAG ? first_time(walk, &polygon_marks_of(&p)->drawn)
                                          : !is_drawn(&p)) {
            draw(frustum, &p);
        }
    }
}

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) { visit(walk, start, tile); }
