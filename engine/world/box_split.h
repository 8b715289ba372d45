// Splits a set of boxes in two by the surface area heuristic: each side costs its area times its
// count, since a line of sight meets a box about as often as that box is large.
#pragma once

#include "engine/base/geometry.h"

// Only the first three are coordinates.
typedef float pt_float4 __attribute__((vector_size(16)));

typedef struct pt_float_box {
    pt_float4 low, high;
} pt_float_box;

typedef struct pt_boxed_item {
    pt_float_box box;
    uint32_t index, part; // The caller's.
} pt_boxed_item;

// Measured from `origin`, which keeps floats precise enough to sort by.
pt_float_box pt_float_box_of(pt_bounds bounds, pt_vec3 origin);

float pt_area_around(const pt_boxed_item *items, uint32_t count);

// Reorders at least two items, and returns how many are on the first side. Items cost in whole
// multiples of `unit`. From some `depth` on it only halves, which bounds the caller's recursion.
uint32_t pt_split_boxes(pt_boxed_item *items, uint32_t count, uint32_t unit, uint32_t depth);

typedef struct pt_leaf_maker {
    uint32_t most_items;
    bool (*make)(void *context, const pt_boxed_item *items, uint32_t count);
    void *context;
} pt_leaf_maker;

// Reorders the items into runs of neighbours, and makes a leaf of each. Stops if that fails.
bool pt_make_leaves(pt_boxed_item *items, uint32_t count, const pt_leaf_maker *maker);
