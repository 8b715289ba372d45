// The steps of projecting polygons, one to a vector lane.
//
// Everything is worked out in doubles and rounded once, so edges that lie on one line get the same
// floats whatever their end points: exact T-junctions do not crack.
#pragma once

#include "engine/projection/screen_polygon.h"
#include "engine/projection/viewpoint.h"
#include "engine/simd/simd.h"

#define OUT_OF_REACH 1e30  // Pixels; small enough that sums stay finite as floats.
#define RECT_MARGIN 0x1p-5 // Pixels; more than edges can be off in floats.
#define FLATTEST_EDGE 0x1p-30
#define LEAST_W 1e-200

typedef struct vectors {
    vd x, y, z;
} vectors;

PT_INLINE vectors load_vectors(const pt_pack_vec3 *from, int lane) {
    return (vectors){load_d(&from->x[lane]), load_d(&from->y[lane]), load_d(&from->z[lane])};
}
PT_INLINE vectors load_rows(const pt_pack *pack, size_t first_row, int lane) {
    const double *x = &pack->rows[first_row + (size_t)lane];
    const size_t row = pack->face_count;
    return (vectors){load_d(x), load_d(x + row), load_d(x + 2 * row)};
}
PT_INLINE vectors from_eye(const pt_viewpoint *viewpoint, vectors points) {
    return (vectors){points.x - viewpoint->eye.x, points.y - viewpoint->eye.y,
                     points.z - viewpoint->eye.z};
}
PT_INLINE vd dot_with(vectors a, pt_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// Homogeneous pixel coordinates, with w in z.
PT_INLINE vectors on_screen(const pt_viewpoint *viewpoint, vectors offsets) {
    return (vectors){dot_with(offsets, viewpoint->to_x), dot_with(offsets, viewpoint->to_y),
                     dot_with(offsets, viewpoint->to_w)};
}

PT_INLINE vd flipped(vd value, vu64 signs) { return (vd)((vu64)value ^ signs); }
PT_INLINE vu64 signs_of(vd value) { return (vu64)value >> 63 << 63; }

typedef struct extents {
    vd left, top, right, bottom;
} extents;

PT_INLINE extents no_extents(void) {
    const vd far = splat_d(OUT_OF_REACH);
    return (extents){far, far, -far, -far};
}

PT_INLINE void include_point(extents *box, vu64 where, vd x, vd y) {
    box->left = select_d(where, min_d(box->left, x), box->left);
    box->right = select_d(where, max_d(box->right, x), box->right);
    box->top = select_d(where, min_d(box->top, y), box->top);
    box->bottom = select_d(where, max_d(box->bottom, y), box->bottom);
}

// For a corner in front of the eye.
PT_INLINE void include_corner(extents *box, vectors corner) {
    const vd scale = 1 / corner.z;
    include_point(box, splat_u64(UINT64_MAX), corner.x * scale, corner.y * scale);
}

// Takes in the start of an edge, and where the edge runs off the screen if it passes the eye's
// plane. Only the result in `lanes` is of use.
PT_INLINE void include_edge(extents *box, vectors from, vectors to, vectors line, uint32_t lanes) {
    const vd scale = 1 / max_d(from.z, splat_d(LEAST_W));
    const vd x = from.x * scale, y = from.y * scale;
    if (!(lanes & ~less_bits_d(splat_d(0), min_d(from.z, to.z)))) {
        include_point(box, splat_u64(UINT64_MAX), x, y);
        return;
    }
    const vu64 in_front = (vu64)(from.z > 0), coming = signs_of(from.z - to.z);
    const vd far = splat_d(OUT_OF_REACH);
    include_point(box, in_front, x, y);
    include_point(box, in_front ^ (vu64)(to.z > 0), flipped(far, signs_of(line.y) ^ coming),
                  flipped(-far, signs_of(line.x) ^ coming));
}

// The nearest whole number, as an integer, of something clamped to the frame.
PT_INLINE vu64 pixel_at(vd position, uint32_t limit) {
    return (vu64)(clamp_d(position, 0, limit) + 0x1p52) & 0xffff;
}

PT_INLINE vu64 rects_around(const pt_viewpoint *viewpoint, const extents *box, vu64 wanted) {
    const vu64 left = pixel_at(box->left + (0.5 - RECT_MARGIN), viewpoint->size.width);
    const vu64 top = pixel_at(box->top + (0.5 - RECT_MARGIN), viewpoint->size.height);
    const vu64 right = pixel_at(box->right + (0.5 + RECT_MARGIN), viewpoint->size.width);
    const vu64 bottom = pixel_at(box->bottom + (0.5 + RECT_MARGIN), viewpoint->size.height);
    wanted &= -(((left - right) & (top - bottom)) >> 63);
    const vu64 rects =
        left | top << 16 | (PT_RECT_LIMIT - right) << 32 | (PT_RECT_LIMIT - bottom) << 48;
    return (rects & wanted) | (PT_NO_RECT & ~wanted);
}

PT_INLINE void store_floats(float *to, vd values) {
    const vf_half floats = __builtin_convertvector(values, vf_half);
    memcpy(to, &floats, sizeof floats);
}

// Stores the half-plane line . (x, y, 1) >= 0 as a bound on x. A level edge gets a huge slope whose
// sign follows the side, and an edge of no length comes out as x >= 0.
PT_INLINE void store_edge(float *edge, vectors line) {
    const vd flattest = line.y * FLATTEST_EDGE;
    vd across = select_d((vu64)(abs_d(line.x) < abs_d(flattest)), flattest, line.x);
    across = select_d((vu64)(abs_d(across) < 1e-200), splat_d(1e-200), across);
    const vd scale = -1 / across;
    const vd offset = clamp_d(line.z * scale, -OUT_OF_REACH, OUT_OF_REACH);
    const vu64 is_left = (vu64)(across > 0);
    store_floats(edge + PT_EDGE_SLOPE, line.y * scale);
    store_floats(edge + PT_EDGE_LEFT, select_d(is_left, offset, splat_d(-OUT_OF_REACH)));
    store_floats(edge + PT_EDGE_RIGHT, select_d(is_left, splat_d(OUT_OF_REACH), offset));
}

PT_INLINE vectors difference(vectors a, vectors b) {
    return (vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}
PT_INLINE vectors cross_of(vectors a, vectors b) {
    return (vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
PT_INLINE vectors all_flipped(vectors a, vu64 signs) {
    return (vectors){flipped(a.x, signs), flipped(a.y, signs), flipped(a.z, signs)};
}
PT_INLINE vd sum_of_sizes(vectors a) { return abs_d(a.x) + abs_d(a.y) + abs_d(a.z); }

// The eye's height above a plane, given the offset from the eye to a point of it.
PT_INLINE vd eye_height(vectors normal, vectors anchor) {
    return -(normal.x * anchor.x + normal.y * anchor.y + normal.z * anchor.z);
}

// An eye in a polygon's plane sees none of it, on whichever side rounding has left it.
PT_INLINE vd least_eye_height(const pt_viewpoint *viewpoint, vectors anchor) {
    return sum_of_sizes(anchor) * 1e-13 + largest_part(viewpoint->eye) * 4e-15;
}
