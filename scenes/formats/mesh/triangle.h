// What a mesh's triangle needs to become a polygon of the engine.
#pragma once

#include "scenes/base/failure.h"
#include "scenes/formats/mesh/mesh.h"
#include "scenes/vector.h"

#include <string.h>

static inline pt_status vertex_check(pt_vec3 point, pt_error *err) {
    if (fabs(point.x) <= MESH_MAX_COORDINATE && fabs(point.y) <= MESH_MAX_COORDINATE &&
        fabs(point.z) <= MESH_MAX_COORDINATE)
        return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "a vertex is at %g,%g,%g; coordinates must be finite and within %g of 0",
                     point.x, point.y, point.z, MESH_MAX_COORDINATE);
}

// Not of unit length. False if the triangle has no area.
static inline bool triangle_normal(const pt_vec3 points[3], pt_vec3 *out) {
    *out = vec3_cross(vec3_sub(points[1], points[0]), vec3_sub(points[2], points[0]));
    return isnormal(vec3_dot(*out, *out));
}

// Both sides get the same light, since many meshes are wound at random. It is rounded so that the
// triangles of one plane agree.
static inline float triangle_light(pt_vec3 normal) {
    const pt_vec3 towards_light = {2.0 / 7, 3.6 / 7, 5.66 / 7};
    const double facing = fabs(vec3_dot(vec3_normalize(normal), towards_light));
    return (float)(fmin(round(128 * (0.48 + 0.6 * facing)), 128) / 128);
}

// The affine function of position that has these values at the corners, and is constant along the
// normal.
static inline void triangle_fit_row(const pt_vec3 points[3], pt_vec3 normal, const double values[3],
                                    double row[4]) {
    const double scale = 1 / vec3_dot(normal, normal);
    const pt_vec3 to_second = vec3_cross(vec3_sub(points[2], points[0]), normal);
    const pt_vec3 to_third = vec3_cross(normal, vec3_sub(points[1], points[0]));
    const pt_vec3 slope = vec3_add_scaled(vec3_scale(to_second, (values[1] - values[0]) * scale),
                                          to_third, (values[2] - values[0]) * scale);
    row[0] = slope.x;
    row[1] = slope.y;
    row[2] = slope.z;
    row[3] = values[0] - vec3_dot(slope, points[0]);
    // Too steep for the engine: the triangle is a sliver, or its coordinates mean nothing.
    if (!(vec3_length(slope) + fabs(row[3]) < PT_MAX_COORDINATE)) memset(row, 0, 4 * sizeof *row);
}
