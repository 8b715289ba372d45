// Joins convex polygons of one plane along the edges that they share, while they stay convex.
#pragma once

#include "scenes/base/array.h"
#include "scenes/geometry/polygon.h"

typedef struct tagged_polygon {
    pt_range points;    // Empty once it has become part of another.
    uint32_t tag;       // The caller's.
    uint32_t joined_to; // The polygon that took it in, or else its own index.
} tagged_polygon;

typedef struct join_edge join_edge;

// Zeroed, it is empty. It keeps its memory from one use to the next.
typedef struct polygon_list {
    ARRAY(tagged_polygon) polygons;
    ARRAY(pt_vec3) points;
    ARRAY(join_edge) edges; // Scratch.
} polygon_list;

static inline convex_polygon polygon_list_at(const polygon_list *list, size_t index) {
    const pt_range points = list->polygons.items[index].points;
    return (convex_polygon){&list->points.items[points.first], points.count};
}

static inline void polygon_list_clear(polygon_list *list) {
    list->polygons.count = list->points.count = 0;
}

// The points must not lie in the list. False if out of memory.
bool polygon_list_add(polygon_list *list, convex_polygon shape, bool reversed, uint32_t tag);
void polygon_list_free(polygon_list *list);

typedef struct join_rule {
    pt_vec3 normal; // The polygons run counter-clockwise about it.
    double epsilon; // Points this close are one, and a corner this flat is none.
    // Whether the polygon with the tag `kept` can also stand for `other`. NULL: if tags are equal.
    bool (*allows)(const void *context, uint32_t kept, uint32_t other, convex_polygon other_shape);
    const void *context;
} join_rule;

bool polygon_list_join(polygon_list *list, const join_rule *rule); // False if out of memory.

// The polygon that holds what was added at `index`.
uint32_t polygon_list_holder(const polygon_list *list, uint32_t index);
