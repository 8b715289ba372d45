// Sorts the occluders into a tree: which parts lie on its nodes' planes, and which within cells.
#pragma once

#include "scenes/partition/splits.h"

typedef struct split_tree {
    const occluder_set *set;
    double min_wall_area;
    const split *splits;
    uint32_t split_count; // Children past it are leaves.
} split_tree;

// An occluder that lies in the plane of a node, at least in part within its region.
typedef struct placement {
    uint32_t node, occluder;
    double area;
    bounding_box bounds;
} placement;

typedef struct placed_occluders {
    ARRAY(placement) placements; // By node, the largest first.
    // The parts of those occluders that lie within cells, tagged with them. Each reaches a little
    // under the parts beside it, so that no crack opens between a wall and a detail.
    polygon_list remainders;
    bool *is_placed; // For each occluder: its placements and remainders make up all of it.
} placed_occluders;

// False if out of memory. Free *out in either case.
bool occluders_place(const split_tree *tree, placed_occluders *out);
pt_range placements_on_node(const placed_occluders *placed, uint32_t node);
void placed_occluders_free(placed_occluders *placed);
