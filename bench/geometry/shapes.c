#include "bench/geometry/shapes.h"

#include "scenes/vector.h"

bounding_box cell_bounds(const pt_world_desc *desc, uint32_t cell) {
    const pt_polygon *faces = &desc->polygons[desc->cells[cell].faces.first];
    bounding_box all = {faces->points[0], faces->points[0]};
    for (uint32_t i = 0; i < desc->cells[cell].faces.count; i++) {
        const bounding_box box =
            polygon_bounds((convex_polygon){faces[i].points, faces[i].point_count});
        all = (bounding_box){vec3_min(all.low, box.low), vec3_max(all.high, box.high)};
    }
    return all;
}

double largest_coordinate(const bounding_box *box) {
    const pt_vec3 far = vec3_max(vec3_scale(box->low, -1), box->high);
    return fmax(far.x, fmax(far.y, far.z));
}

double rounding_limit(const bounding_box *cell) {
    const double magnitude = largest_coordinate(cell), size = vec3_distance(cell->low, cell->high);
    return fmax(fmin(2e-5 * magnitude, 3e-3 * size), 1e-10 * magnitude);
}

pt_vec3 cell_middle(const pt_world_desc *desc, uint32_t cell) {
    const pt_polygon *faces = &desc->polygons[desc->cells[cell].faces.first];
    pt_vec3 sum = {0, 0, 0};
    double points = 0;
    for (const pt_polygon *face = faces; face < faces + desc->cells[cell].faces.count; face++) {
        for (uint32_t i = 0; i < face->point_count; i++)
            sum = vec3_add(sum, vec3_sub(face->points[i], faces->points[0]));
        points += face->point_count;
    }
    return vec3_add_scaled(faces->points[0], sum, 1 / points);
}

static double perimeter_of(const pt_vec3 *points, uint32_t count) {
    double perimeter = vec3_distance(points[count - 1], points[0]);
    for (uint32_t i = 1; i < count; i++) perimeter += vec3_distance(points[i - 1], points[i]);
    return perimeter;
}

// Which side of a face its cell lies on: positive if in front, and beyond 1 or -1 if no rounding
// could change that. The middle tells, or else a corner, or the cell behind a portal.
static double side_of_cell(const pt_world_desc *desc, const pt_polygon *face,
                           const pt_polygon *faces, uint32_t count, pt_vec3 middle, double limit) {
    const pt_vec3 normal = polygon_normal(face->points, face->point_count);
    const double area = vec3_dot(normal, polygon_area_vector(face->points, face->point_count));
    if (area == 0) return 0;
    const double tilt = limit * perimeter_of(face->points, face->point_count) / (4 * area);
    const pt_vec3 origin = polygon_mean_point(face->points, face->point_count);
    pt_vec3 offset = vec3_sub(middle, origin);
    double surest = vec3_dot(normal, offset) / (limit + tilt * vec3_length(offset));
    for (const pt_polygon *other = faces; other < faces + count && fabs(surest) <= 1; other++) {
        for (uint32_t i = 0; i < other->point_count; i++) {
            offset = vec3_sub(other->points[i], origin);
            const double side = vec3_dot(normal, offset) / (limit + tilt * vec3_length(offset));
            if (fabs(side) > fabs(surest)) surest = side;
        }
    }
    if (fabs(surest) > 1 || face->kind == PT_WALL || face->kind == PT_MIRROR || face->teleport)
        return surest;
    offset = vec3_sub(cell_middle(desc, face->target), origin);
    const double beyond = vec3_dot(normal, offset) / (limit + tilt * vec3_length(offset));
    return fabs(beyond) > 1 ? -beyond : surest;
}

// A face's front is toward its cell. In a very thin cell rounding can hide which side that is. The
// winding then decides, if it closes the cell about as well.
void find_reversed_faces(const pt_world_desc *desc, uint32_t cell, bool *reversed) {
    const pt_range faces = desc->cells[cell].faces;
    const bounding_box bounds = cell_bounds(desc, cell);
    const pt_vec3 middle = cell_middle(desc, cell);
    const double limit = rounding_limit(&bounds);
    pt_vec3 as_wound = {0, 0, 0}, toward_cell = {0, 0, 0};
    double volume = 0, total_area = 0;
    bool is_sure[2] = {false, false}; // That some face is wound this way or that.
    for (uint32_t id = faces.first; id < faces.first + faces.count; id++) {
        const pt_polygon *face = &desc->polygons[id];
        const pt_vec3 area = polygon_area_vector(face->points, face->point_count);
        const double side =
            side_of_cell(desc, face, &desc->polygons[faces.first], faces.count, middle, limit);
        reversed[id] = side < 0;
        is_sure[side < 0] |= fabs(side) > 1;
        as_wound = vec3_add(as_wound, area);
        toward_cell = vec3_add_scaled(toward_cell, area, copysign(1, side));
        volume += vec3_dot(area, vec3_sub(middle, face->points[0]));
        total_area += vec3_length(area);
    }
    if ((is_sure[0] && is_sure[1]) ||
        vec3_length(toward_cell) <= vec3_length(as_wound) / 2 + 1e-9 * total_area)
        return;
    for (uint32_t i = 0; i < faces.count; i++)
        reversed[faces.first + i] = is_sure[1] || (!is_sure[0] && volume < 0);
}

double polygon_bend(const pt_vec3 *points, uint32_t count) {
    const pt_vec3 normal = polygon_normal(points, count);
    double bend = 0;
    for (uint32_t i = 1; i < count; i++)
        bend = fmax(bend, fabs(vec3_dot(normal, vec3_sub(points[i], points[0]))));
    return bend;
}

pt_vec3 polygon_normal(const pt_vec3 *points, uint32_t count) {
    pt_vec3 area = polygon_area_vector(points, count), chord = {0, 0, 0};
    const double perimeter = perimeter_of(points, count);
    for (uint32_t i = 0; i < count; i++) {
        const pt_vec3 offset = vec3_sub(points[i], points[0]);
        if (vec3_dot(offset, offset) > vec3_dot(chord, chord)) chord = offset;
    }
    // A sliver's length is known far better than its area.
    if (2 * vec3_length(area) < 1e-4 * perimeter * perimeter)
        area = vec3_add_scaled(area, chord, -vec3_dot(area, chord) / vec3_dot(chord, chord));
    const double magnitude = fmax(fabs(points->x), fmax(fabs(points->y), fabs(points->z)));
    const bool has_width = vec3_length(area) > 1e-14 * (magnitude + perimeter) * perimeter;
    return has_width ? vec3_normalize(area) : (pt_vec3){0, 0, 0};
}
