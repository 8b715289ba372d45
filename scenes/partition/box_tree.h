// A bounding volume hierarchy over numbered boxes.
#pragma once

#include "scenes/base/array.h"
#include "scenes/geometry/polygon.h"

enum { BOX_TREE_MAX_DEPTH = 64 };

typedef struct box_item {
    bounding_box bounds;
    uint32_t id;
} box_item;

typedef struct box_node {
    bounding_box bounds;
    pt_range items;
    uint32_t second; // Its first child is the next node. 0 for a leaf.
} box_node;

// Fill `items`, then build. Node 0 is the root, unless there are no items.
typedef struct box_tree {
    ARRAY(box_item) items;
    ARRAY(box_node) nodes;
} box_tree;

bool box_tree_build(box_tree *tree); // Reorders the items. False if out of memory.
void box_tree_free(box_tree *tree);

// The points from + t * way, for t from 0 to `reach`.
typedef struct box_ray {
    pt_vec3 from, way;
    double reach; // A visitor may shorten it.
} box_ray;

// Visits the items of each leaf that the ray meets, roughly from near to far.
typedef void box_visitor(void *context, uint32_t id);
void box_tree_search(const box_tree *tree, const box_ray *ray, box_visitor *visit, void *context);
