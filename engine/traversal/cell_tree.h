// For variants that pass no portals: culls the tree of the cells' boxes against the tile, near side
// first. A variant includes it in place of walk.h.
#pragma once

#include "engine/traversal/conservative.h"

enum { SIDES = 4 };

// The planes through the eye and the tile's sides, facing inward.
typedef struct pyramid {
    double x[SIDES], y[SIDES], z[SIDES];
} pyramid;

PT_INLINE bool box_is_inside(const pyramid *sides, const pt_bounds *box, pt_vec3 eye) {
    const pt_vec3 low = sub(box->low, eye), high = sub(box->high, eye);
    bool outside = false;
    for (int i = 0; i < SIDES; i++)
        outside |= greater(sides->x[i] * low.x, sides->x[i] * high.x) +
                       greater(sides->y[i] * low.y, sides->y[i] * high.y) +
                       greater(sides->z[i] * low.z, sides->z[i] * high.z) <
                   0;
    return !outside;
}

static void visit(pt_walk *walk, pt_visit cell) {
    for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (p.entry->role == PT_ROLE_PORTAL || !inside_rect(walk->pass.bounds.rect, &p)) continue;
        if (is_portal(&p))
            (void)cell_behind(&p); // A mirror or a teleport, which gets a pass of its own.
        else
            draw_once(&p);
    }
}

static void descend(pt_walk *walk, const pyramid *sides, const uint64_t *wanted, uint32_t at) {
    if (wanted && !(wanted[at / 64] >> at % 64 & 1)) return;
    const pt_bvh_node *nodes = walk->world->cell_tree, *node = &nodes[at];
    const pt_viewpoint *viewpoint = walk->pass.viewpoint;
    PT_COUNT(walk, frustum_tests, 1);
    if (!box_is_inside(sides, &node->bounds, viewpoint->eye)) return;
    if (!node->second_child) {
        visit(walk, (pt_visit){projected_cell(walk, node->item), walk->pass.depth});
        return;
    }
    const pt_vec3 first = sub(middle_of(nodes[at + 1].bounds), viewpoint->eye);
    const pt_vec3 second = sub(middle_of(nodes[node->second_child].bounds), viewpoint->eye);
    const bool in_order = dot(first, first) <= dot(second, second);
    descend(walk, sides, wanted, in_order ? at + 1 : node->second_child);
    descend(walk, sides, wanted, in_order ? node->second_child : at + 1);
}

// `wanted` has a bit for each node of the tree. NULL stands for all.
static void draw_cells_in_view(pt_walk *walk, pt_rect tile, const uint64_t *wanted) {
    pyramid sides;
    for (int i = 0; i < SIDES; i++) {
        const pt_vec3 normal = side_plane(walk->pass.viewpoint, tile, i);
        sides.x[i] = normal.x;
        sides.y[i] = normal.y;
        sides.z[i] = normal.z;
    }
    descend(walk, &sides, wanted, 0);
}
