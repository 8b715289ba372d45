// Polygons rasterized into a grid of upright columns, each a list of the heights that are solid.
// A polygon fills every column that it touches, so a line through free space crosses none of them.
//
// Heightfield coordinates are world coordinates less `origin`, in widths of a column.
#pragma once

#include "scenes/base/array.h"
#include "scenes/geometry/polygon.h"
#include "scenes/model/scene.h"

#include <math.h>

// How the polygon at an end of a span looks from the free space there. Of several, the last wins.
typedef enum facing {
    FACING_EDGE,   // It stands upright.
    FACING_CULLED, // The back of a one-sided polygon.
    FACING_BACK,
    FACING_FRONT,
} facing;

static inline bool facing_is_back(facing side) {
    return side == FACING_CULLED || side == FACING_BACK;
}

enum { NO_SPAN = 0 };

typedef struct solid_span {
    float bottom, top;
    uint32_t above; // The next span of its column.
    uint8_t bottom_facing, top_facing;
    uint8_t fronts;        // A bit for each of +X, -X, +Y and -Y that one of its polygons faces.
    uint8_t polygon_count; // Up to 255.
} solid_span;

typedef struct heightfield {
    pt_vec3 origin;
    double column_width;
    uint32_t size[2];  // Columns along X and Y.
    uint32_t *columns; // The lowest span of each, row by row.
    ARRAY(solid_span) spans;
    uint32_t free_span;
} heightfield;

// Covers `bounds` in X and Y. The columns are wider than asked if the polygons would take too long
// to rasterize. Gaps lower than a column is wide count as solid. False if out of memory; the caller
// frees *out in any case.
bool heightfield_create(heightfield *out, const scene_soup *soup, bounding_box bounds,
                        double column_width);
void heightfield_free(heightfield *field);

pt_vec3 heightfield_to_world(const heightfield *field, pt_vec3 point);
pt_vec3 heightfield_from_world(const heightfield *field, pt_vec3 point);

// The span under a point, or NO_SPAN if there is none or the point is in a solid.
uint32_t heightfield_floor_at(const heightfield *field, pt_vec3 point);

// The height at which the free space over a span ends; INFINITY under the open sky.
static inline double heightfield_ceiling(const heightfield *field, uint32_t span) {
    const uint32_t above = field->spans.items[span].above;
    return above == NO_SPAN ? (double)INFINITY : field->spans.items[above].bottom;
}

typedef struct heightfield_hit {
    double distance;     // INFINITY if there is none.
    bool is_from_behind; // The solid has walls, and all of them face away.
    uint8_t polygon_count;
} heightfield_hit;

// The first solid along a unit vector, within `limit`.
heightfield_hit heightfield_cast(const heightfield *field, pt_vec3 from, pt_vec3 direction,
                                 double limit);

// The part of `bounds` within a square around `centre`.
bounding_box bounds_cropped(bounding_box bounds, pt_vec3 centre, double side);
