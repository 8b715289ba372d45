// A polygon's shape: measured, checked, and rid of the points that would make clipping unstable.
#pragma once

#include "engine/base/geometry.h"

typedef struct pt_polygon_shape {
    pt_vec3 *points; // Counter-clockwise about `normal`.
    uint32_t count;
    pt_vec3 normal; // Of length 1, or zero if there is no area; such a polygon is never drawn.
    pt_vec3 centroid;
    double area, perimeter;
    double overhang; // Of a cell's face: see pt_face.
} pt_polygon_shape;

typedef enum pt_polygon_fault {
    PT_POLYGON_VALID,
    PT_POLYGON_BENT,
    PT_POLYGON_CONCAVE,
} pt_polygon_fault;

// How far the points of something with these bounds may be from where they belong.
double pt_tolerance_for(pt_bounds bounds);

// Completes a shape that has `points` and `count`, and may drop or nudge some points.
pt_polygon_fault pt_shape_polygon(pt_polygon_shape *shape, double tolerance);
const char *pt_polygon_fault_text(pt_polygon_fault fault);

void pt_flip_polygon(pt_polygon_shape *shape);

static inline pt_vec3 pt_polygon_corner(const pt_polygon_shape *shape, uint32_t index) {
    return shape->points[index < shape->count ? index : index - shape->count];
}
