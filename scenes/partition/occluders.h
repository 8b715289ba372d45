// Finds what could become walls: a soup's large opaque polygons, grouped by plane and joined.
#pragma once

#include "scenes/geometry/bsp.h"
#include "scenes/partition/join.h"
#include "scenes/partition/partition.h"
#include "scenes/vector.h"

// A convex union of polygons that look the same and lie exactly in one plane.
typedef struct occluder {
    pt_range points; // Counter-clockwise about the normal of `plane`.
    uint32_t plane;  // Its points are within the set's `rounding` of it.
    uint32_t source; // A polygon of the soup that it looks like.
    bool shows[2];   // By bsp_side of `plane`.
    double area;
} occluder;

#define NO_OCCLUDER UINT32_MAX

typedef struct occluder_set {
    double rounding;         // How far storing a coordinate as a float may have moved a point.
    double noise;            // The same for computing in doubles.
    ARRAY(bsp_plane) planes; // With unit normals.
    ARRAY(occluder) occluders;
    ARRAY(pt_vec3) points;
    uint32_t *of_polygon; // For each polygon of the soup: the occluder that it is part of.
} occluder_set;

static inline convex_polygon occluder_shape(const occluder_set *set, const occluder *one) {
    return (convex_polygon){&set->points.items[one->points.first], one->points.count};
}

static inline double height_above(const bsp_plane *plane, pt_vec3 point) {
    return vec3_dot(plane->normal, point) - plane->distance;
}

// False if out of memory. Free *out in either case.
bool occluders_find(const partition_request *soup, occluder_set *out);
void occluders_free(occluder_set *set);
