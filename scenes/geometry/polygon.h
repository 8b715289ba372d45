// Convex polygons, and clipping them by planes and by each other's edges.
#pragma once

#include <portaltile.h>

// Counter-clockwise seen from its front. It does not own its points.
typedef struct convex_polygon {
    const pt_vec3 *points;
    uint32_t count; // 0 if there is nothing.
} convex_polygon;

typedef struct polygon_buffer {
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    uint32_t count;
} polygon_buffer;

static inline convex_polygon polygon_in(const polygon_buffer *buffer) {
    return (convex_polygon){buffer->points, buffer->count};
}

void polygon_copy(convex_polygon shape, polygon_buffer *out); // It must fit.

typedef struct bounding_box {
    pt_vec3 low, high;
} bounding_box;

bounding_box polygon_bounds(convex_polygon shape); // It must have a point.

// The widest gap between two boxes along an axis; negative if they overlap.
double bounds_gap(const bounding_box *a, const bounding_box *b);

// Copies a ring of points without those within `epsilon` of the line between their neighbours, and
// turns it to face along `normal`. Returns their number, which is 0 if no area is left.
uint32_t polygon_simplify(convex_polygon ring, pt_vec3 normal, double epsilon, pt_vec3 *out);

// Clipping takes the signed height of each point over the plane, so that the caller decides what
// counts as on it: exactly 0. Such points belong to both sides.
typedef enum clip_side { CLIP_KEEP_BELOW, CLIP_KEEP_ABOVE } clip_side;

// A point of a clipped polygon: the old point `from` if that equals `to`, and otherwise where the
// edge between the two crosses the plane.
typedef struct clip_vertex {
    uint32_t from, to;
    bool starts_cut; // The edge that starts here is the new one, in the plane.
} clip_vertex;

// One step of Sutherland-Hodgman, for callers whose points carry more than a position. Gives the
// 0 to 2 points that the edge from point `from` adds to the clipped polygon.
static inline uint32_t polygon_clip_edge(const double *heights, uint32_t count, uint32_t from,
                                         clip_side kept, clip_vertex out[2]) {
    const uint32_t to = from + 1 < count ? from + 1 : 0;
    const double sign = kept == CLIP_KEEP_ABOVE ? 1 : -1;
    const double here = sign * heights[from], there = sign * heights[to];
    uint32_t added = 0;
    if (here >= 0) out[added++] = (clip_vertex){from, from, here == 0 && there < 0};
    if ((here > 0 && there < 0) || (here < 0 && there > 0))
        out[added++] = (clip_vertex){from, to, here > 0};
    return added;
}

// Writes up to `capacity` points of the kept part to `out`, which must not be `whole`'s points.
// Returns how many points the part has, which may be more.
uint32_t polygon_clip(convex_polygon whole, const double *heights, clip_side kept, pt_vec3 *out,
                      uint32_t capacity);

// Edges to trim with: a polygon, seen along the normal of its plane.
typedef struct polygon_stencil {
    convex_polygon shape;
    pt_vec3 normal;
    double epsilon; // What reaches no further than this over an edge is not cut.
} polygon_stencil;

// Cuts `shape` down to its part within the stencil, which is empty if they only touch. Unless it is
// NULL, `on_offcut` is given each convex part that is cut away. Returns false, and leaves `shape`
// partly cut, if a polygon would have too many points.
typedef void polygon_callback(void *context, convex_polygon part);
bool polygon_trim(polygon_buffer *shape, const polygon_stencil *stencil,
                  polygon_callback *on_offcut, void *context);
