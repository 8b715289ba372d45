#include "engine/world/polygon_shape.h"

#include <string.h>

// Fractions of the largest coordinate.
static const double SIX_DIGITS = 2e-5;  // What rounding to six digits can do to a distance.
static const double ARITHMETIC = 1e-14; // What computing in doubles can.

static const double SLIVER = 1e-4;         // Twice the area over the square of the perimeter.
static const double SHORT_EDGE = 1.0 / 32; // Of the perimeter.

double pt_tolerance_for(pt_bounds bounds) {
    const double magnitude = magnitude_of(bounds);
    // Far from the origin six digits say nothing, so there the thing's own size sets the limit.
    const double rounding = lesser(SIX_DIGITS * magnitude, 3e-3 * length(extent_of(bounds)));
    return greater(rounding, 1e-10 * magnitude);
}

// From the first point to the one that is furthest from it.
static pt_vec3 longest_chord(const pt_polygon_shape *shape) {
    pt_vec3 chord = {0};
    for (uint32_t i = 1; i < shape->count; i++) {
        const pt_vec3 offset = sub(shape->points[i], shape->points[0]);
        if (dot(offset, offset) > dot(chord, chord)) chord = offset;
    }
    return chord;
}

static void measure(pt_polygon_shape *shape) {
    const pt_vec3 *points = shape->points;
    pt_vec3 twice_area = {0}, moment = {0};
    double weight = 0;
    shape->perimeter = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        const pt_vec3 a = sub(points[i], points[0]);
        const pt_vec3 b = sub(pt_polygon_corner(shape, i + 1), points[0]);
        shape->perimeter += length(sub(b, a));
        if (i == 0 || i + 1 == shape->count) continue;
        const pt_vec3 triangle = cross(a, b);
        const double size = length(triangle);
        twice_area = add(twice_area, triangle);
        moment = mul_add(moment, add(a, b), size);
        weight += 3 * size;
    }
    // A sliver's cross products nearly cancel, and what is left would tilt it along its length.
    if (length(twice_area) < SLIVER * shape->perimeter * shape->perimeter) {
        const pt_vec3 chord = longest_chord(shape);
        twice_area = mul_add(twice_area, chord, -dot(twice_area, chord) / dot(chord, chord));
    }
    const double size = length(twice_area);
    shape->area = size / 2;
    shape->normal = size > 0
                        ? (pt_vec3){twice_area.x / size, twice_area.y / size, twice_area.z / size}
                        : (pt_vec3){0};
    shape->centroid = weight > 0 ? mul_add(points[0], moment, 1 / weight) : points[0];
}

// Tells a polygon without area from one whose crossed halves cancel.
static bool lies_on_a_line(const pt_polygon_shape *shape, double tolerance) {
    const pt_vec3 line = longest_chord(shape);
    for (uint32_t i = 1; i < shape->count; i++)
        if (length(cross(line, sub(shape->points[i], shape->points[0]))) > tolerance * length(line))
            return false;
    return true;
}

// How far a point stands out from the line between its neighbours; negative in a dent.
static double bulge_at(const pt_polygon_shape *shape, uint32_t index) {
    const pt_vec3 before = pt_polygon_corner(shape, index + shape->count - 1);
    const pt_vec3 chord = sub(pt_polygon_corner(shape, index + 1), before);
    const pt_vec3 offset = sub(shape->points[index], before);
    const double span = length(chord);
    return span > 0 ? dot(cross(offset, chord), shape->normal) / span : -length(offset);
}

// Clipping extends each edge to a whole line, so an edge whose direction is noise must go.
static bool drop_weak_corners(pt_polygon_shape *shape, double noise, double tolerance) {
    for (uint32_t i = 0, sound = 0; sound < shape->count && shape->count > 3;) {
        const double bulge = bulge_at(shape, i);
        if (bulge < -tolerance) return false;
        if (bulge > noise) {
            sound++;
            i++;
        } else {
            sound = 0;
            shape->count--;
            memmove(&shape->points[i], &shape->points[i + 1],
                    (shape->count - i) * sizeof *shape->points);
        }
        if (i == shape->count) i = 0;
    }
    return true;
}

// A bend tilts a short edge steeply out of the plane. Seen at a shallow angle, its line would then
// cut a hole in the polygon.
static void flatten_short_edges(pt_polygon_shape *shape) {
    for (uint32_t i = 0, before = shape->count - 1; i < shape->count; before = i++) {
        pt_vec3 *const ends[] = {&shape->points[before], &shape->points[i]};
        if (length(sub(*ends[0], *ends[1])) > SHORT_EDGE * shape->perimeter) continue;
        for (int k = 0; k < 2; k++)
            *ends[k] = mul_add(*ends[k], shape->normal,
                               -dot(sub(*ends[k], shape->centroid), shape->normal));
    }
}

// A star turns the same way at every corner too.
static bool winds_once(const pt_polygon_shape *shape, double tolerance) {
    for (uint32_t i = 2; i < shape->count; i++) {
        const pt_vec3 a = sub(shape->points[i - 1], shape->points[0]);
        const pt_vec3 b = sub(shape->points[i], shape->points[0]);
        if (dot(cross(a, b), shape->normal) < -tolerance * shape->perimeter) return false;
    }
    return true;
}

pt_polygon_fault pt_shape_polygon(pt_polygon_shape *shape, double tolerance) {
    measure(shape);
    const double magnitude = largest_part(shape->points[0]) + shape->perimeter;
    if (shape->area <= ARITHMETIC * magnitude * shape->perimeter) {
        shape->normal = (pt_vec3){0};
        shape->area = 0;
        return lies_on_a_line(shape, tolerance) ? PT_POLYGON_VALID : PT_POLYGON_CONCAVE;
    }
    double bend = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        bend = greater(bend, fabs(dot(sub(shape->points[i], shape->centroid), shape->normal)));
    if (bend > tolerance) return PT_POLYGON_BENT;
    // Rounding can fold a polygon that is thinner than the tolerance; that is no fault of shape.
    const bool convex = drop_weak_corners(shape, 2 * bend + ARITHMETIC * magnitude, tolerance) &&
                        winds_once(shape, tolerance);
    if (bend > ARITHMETIC * magnitude) flatten_short_edges(shape);
    return convex || lies_on_a_line(shape, tolerance) ? PT_POLYGON_VALID : PT_POLYGON_CONCAVE;
}

const char *pt_polygon_fault_text(pt_polygon_fault fault) {
    return fault == PT_POLYGON_BENT
               ? "is bent: its points are not in one plane; split it into triangles"
               : "is not a convex polygon; list its points in order around its edge, and split it "
                 "where it turns inward";
}

void pt_flip_polygon(pt_polygon_shape *shape) {
    for (uint32_t i = 1, j = shape->count - 1; i < j; i++, j--) {
        const pt_vec3 held = shape->points[i];
        shape->points[i] = shape->points[j];
        shape->points[j] = held;
    }
    shape->normal = scaled(shape->normal, -1);
}
