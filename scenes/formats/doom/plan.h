// A map's floor plan: convex cells, as loops of directed edges.
#pragma once

#include "scenes/formats/doom/borders.h"

// It has its cell on the left, and ends where its twin starts.
typedef struct plan_edge {
    map_point from;
    uint32_t next, previous, twin;
    line_side sidedef; // The sidedef seen from the cell, or MAP_NONE.
    uint32_t sector;   // On the left: a representative, or MAP_NONE in the void.
    uint32_t region;   // MAP_NONE where there is no cell, and for an edge that is removed.
    uint32_t cell;     // Likewise.
} plan_edge;

typedef struct floor_plan {
    ARRAY(plan_edge) edges;
    ARRAY(uint32_t) cells; // An edge of each, which starts at a real corner.
} floor_plan;

// The caller frees *plan, also after a failure.
pt_status floor_plan_build(const doom_map *map, const leaf_map *leaves, floor_plan *plan,
                           pt_error *err);
void floor_plan_free(floor_plan *plan);

// Adds edges until the region that `loop` bounds, holes included, is cut into convex loops.
// False if memory runs out.
bool floor_plan_cut_region(floor_plan *plan, const uint32_t *loop, size_t count);

static inline map_point plan_edge_end(const floor_plan *plan, const plan_edge *edge) {
    return plan->edges.items[edge->twin].from;
}

// Whether the edge goes straight on from the one before it.
static inline bool plan_edge_continues(const floor_plan *plan, const plan_edge *edge) {
    return point_is_between(plan->edges.items[edge->previous].from, edge->from,
                            plan_edge_end(plan, edge));
}

static inline void plan_link(floor_plan *plan, uint32_t before, uint32_t after) {
    plan->edges.items[before].next = after;
    plan->edges.items[after].previous = before;
}
