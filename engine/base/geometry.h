// Vectors and boxes in doubles.
#pragma once

#include <math.h>
#include <portaltile.h>

// Forced into every caller, a kernel with a sanitizer's checks takes minutes to compile.
#ifdef PT_SANITIZED
#define PT_INLINE static inline
#else
#define PT_INLINE static inline __attribute__((always_inline))
#endif

// Unlike fmin and fmax these are one instruction. Nothing passes them a NaN.
PT_INLINE double lesser(double a, double b) { return a < b ? a : b; }
PT_INLINE double greater(double a, double b) { return a > b ? a : b; }
PT_INLINE int32_t lesser_int(int32_t a, int32_t b) { return a < b ? a : b; }
PT_INLINE int32_t greater_int(int32_t a, int32_t b) { return a > b ? a : b; }
PT_INLINE double clamped(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

PT_INLINE pt_vec3 add(pt_vec3 a, pt_vec3 b) { return (pt_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
PT_INLINE pt_vec3 sub(pt_vec3 a, pt_vec3 b) { return (pt_vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
PT_INLINE pt_vec3 scaled(pt_vec3 a, double by) { return (pt_vec3){a.x * by, a.y * by, a.z * by}; }
PT_INLINE pt_vec3 mul_add(pt_vec3 from, pt_vec3 step, double by) {
    return add(from, scaled(step, by));
}
PT_INLINE double dot(pt_vec3 a, pt_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
PT_INLINE pt_vec3 cross(pt_vec3 a, pt_vec3 b) {
    return (pt_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
PT_INLINE pt_vec3 absolute(pt_vec3 a) { return (pt_vec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
PT_INLINE double length(pt_vec3 a) { return sqrt(dot(a, a)); }
PT_INLINE double largest_part(pt_vec3 a) {
    return greater(greater(fabs(a.x), fabs(a.y)), fabs(a.z));
}
PT_INLINE double part(pt_vec3 a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }
PT_INLINE int main_axis(pt_vec3 a) {
    const double largest = largest_part(a);
    return fabs(a.x) == largest ? 0 : fabs(a.y) == largest ? 1 : 2;
}

PT_INLINE pt_vec3 linear_part(const double row[4]) { return (pt_vec3){row[0], row[1], row[2]}; }
PT_INLINE pt_vec3 transform_direction(const pt_transform *by, pt_vec3 a) {
    return (pt_vec3){dot(linear_part(by->rows[0]), a), dot(linear_part(by->rows[1]), a),
                     dot(linear_part(by->rows[2]), a)};
}
PT_INLINE pt_vec3 transform_point(const pt_transform *by, pt_vec3 point) {
    return add(transform_direction(by, point),
               (pt_vec3){by->rows[0][3], by->rows[1][3], by->rows[2][3]});
}
PT_INLINE double determinant(const pt_transform *of) {
    return dot(linear_part(of->rows[0]), cross(linear_part(of->rows[1]), linear_part(of->rows[2])));
}

typedef struct pt_bounds {
    pt_vec3 low, high;
} pt_bounds;

PT_INLINE pt_bounds no_bounds(void) {
    return (pt_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
PT_INLINE pt_bounds joined(pt_bounds a, pt_bounds b) {
    return (pt_bounds){
        {lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y), lesser(a.low.z, b.low.z)},
        {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y), greater(a.high.z, b.high.z)}};
}
PT_INLINE pt_bounds overlap_of_bounds(pt_bounds a, pt_bounds b) {
    return (pt_bounds){
        {greater(a.low.x, b.low.x), greater(a.low.y, b.low.y), greater(a.low.z, b.low.z)},
        {lesser(a.high.x, b.high.x), lesser(a.high.y, b.high.y), lesser(a.high.z, b.high.z)}};
}
PT_INLINE pt_bounds including(pt_bounds bounds, const pt_vec3 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) bounds = joined(bounds, (pt_bounds){points[i], points[i]});
    return bounds;
}
PT_INLINE pt_bounds padded(pt_bounds bounds, double by) {
    return (pt_bounds){sub(bounds.low, (pt_vec3){by, by, by}),
                       add(bounds.high, (pt_vec3){by, by, by})};
}
PT_INLINE bool bounds_meet(const pt_bounds *a, const pt_bounds *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}
PT_INLINE pt_vec3 middle_of(pt_bounds bounds) { return scaled(add(bounds.low, bounds.high), 0.5); }
PT_INLINE pt_vec3 extent_of(pt_bounds bounds) { return sub(bounds.high, bounds.low); }
PT_INLINE double magnitude_of(pt_bounds bounds) {
    return greater(largest_part(bounds.low), largest_part(bounds.high));
}
PT_INLINE pt_vec3 corner_of(const pt_bounds *bounds, int corner) {
    return (pt_vec3){corner & 1 ? bounds->high.x : bounds->low.x,
                     corner & 2 ? bounds->high.y : bounds->low.y,
                     corner & 4 ? bounds->high.z : bounds->low.z};
}
