// A BSP tree of upright planes in which every line of a map lies on a node.
#pragma once

#include "scenes/formats/doom/map.h"
#include "scenes/geometry/bsp.h"

typedef struct line_tree {
    bsp_tree bsp; // Its box runs from z = 0 to 1.
    uint32_t leaf_count;
    ARRAY(bsp_node) nodes;
    ARRAY(pt_range) node_lines; // By node, a run of `lines`.
    ARRAY(uint32_t) lines;
} line_tree;

// The caller frees *tree, also after a failure.
pt_status line_tree_build(const doom_map *map, line_tree *tree, pt_error *err);
void line_tree_free(line_tree *tree);
