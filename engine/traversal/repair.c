#include "engine/traversal/repair.h"

#include "engine/world/locate.h"

static bool may_hit(const pt_bounds *bounds, pt_vec3 eye, pt_vec3 ray) {
    // The margin is an angle that no rounding of a pixel's position reaches.
    const pt_bounds from_eye = {sub(bounds->low, eye), sub(bounds->high, eye)};
    const pt_bounds box = padded(from_eye, 1e-4 * magnitude_of(from_eye));
    double enters = 0, leaves = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double step = copysign(greater(fabs(part(ray, axis)), 1e-100), part(ray, axis));
        const double a = part(box.low, axis) / step, b = part(box.high, axis) / step;
        enters = greater(enters, lesser(a, b));
        leaves = lesser(leaves, greater(a, b));
    }
    return enters <= leaves;
}

static pt_window one_pixel(pt_walk *walk, int32_t x, int32_t y) {
    pt_span *spans = pt_tile_memory(&walk->scratch, PT_ROW_GROUP * sizeof *spans);
    for (int32_t i = 0; i < PT_ROW_GROUP; i++)
        spans[i] = group_of(y) + i == y ? pt_span_of(x, x + 1) : PT_NO_SPAN;
    return (pt_window){spans, pt_rect_of(x, y, x + 1, y + 1)};
}

void pt_repair_pixel(pt_walk *walk, const pt_pass *first_pass, int32_t x, int32_t y) {
    pt_draw_item found = {.window = one_pixel(walk, x, y), .viewpoint = first_pass->viewpoint};
    for (uint32_t cell = first_pass->cell, depth = 0;; depth++) {
        const pt_viewpoint *viewpoint = found.viewpoint;
        const pt_vec3 ray =
            mul_add(mul_add(viewpoint->ray_origin, viewpoint->ray_x, x), viewpoint->ray_y, y);
        const pt_index_list *clusters = &walk->world->cells[cell].clusters;
        for (uint32_t i = 0; i < clusters->count; i++)
            if (may_hit(&walk->world->clusters[clusters->items[i]].bounds, viewpoint->eye, ray))
                pt_add_draw_item(
                    walk, &walk->clusters,
                    (pt_draw_item){found.window, viewpoint, .item = clusters->items[i]});
        found.item = pt_exit_face(walk->world, cell, viewpoint->eye, ray);
        const pt_face *face = &walk->world->faces[found.item];
        if (face->role == PT_ROLE_WALL) break;
        if (!pt_may_pass(walk, viewpoint, depth, face->role)) {
            found.kind = PT_ITEM_CUTOFF;
            walk->counters.cutoffs++;
            break;
        }
        if (face->role != PT_ROLE_PORTAL) {
            pt_add_draw_item(walk, &walk->openings, found);
            found.viewpoint = pt_walk_viewpoint_through(walk, viewpoint, found.item);
        }
        cell = face->target;
    }
    walk->counters.pixels_repaired++;
    pt_add_draw_item(walk, &walk->walls, found);
}
