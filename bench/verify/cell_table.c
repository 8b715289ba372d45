#include "bench/verify/cell_table.h"

#include "bench/geometry/surface.h"
#include "scenes/geometry/polygon.h"
#include "scenes/vector.h"

#include <stdatomic.h>
#include <stdlib.h>

static const uint32_t NO_CELL = UINT32_MAX;
static const float UNMEASURED = -1;

typedef struct face_entry {
    uint32_t cell;
    _Atomic float crack_width; // Measured when first asked for.
} face_entry;

typedef struct cell_entry {
    bounding_box bounds;
    double rounding_limit;
} cell_entry;

struct cell_table {
    const pt_world_desc *desc;
    cell_entry *cells;
    face_entry *faces; // One for each polygon.
};

cell_table *cell_table_create(const pt_world_desc *desc) {
    cell_table *table = malloc(sizeof *table);
    if (!table) return NULL;
    *table = (cell_table){desc, calloc(desc->cell_count, sizeof *table->cells),
                          calloc(desc->polygon_count, sizeof *table->faces)};
    if (!table->cells || !table->faces) {
        cell_table_destroy(table);
        return NULL;
    }
    for (uint32_t id = 0; id < desc->polygon_count; id++) {
        table->faces[id].cell = NO_CELL;
        atomic_init(&table->faces[id].crack_width, UNMEASURED);
    }
    for (uint32_t cell = 0; cell < desc->cell_count; cell++) {
        const pt_range faces = desc->cells[cell].faces;
        for (uint32_t i = 0; i < faces.count; i++) table->faces[faces.first + i].cell = cell;
        const bounding_box bounds = cell_bounds(desc, cell);
        table->cells[cell] = (cell_entry){bounds, rounding_limit(&bounds)};
    }
    return table;
}

void cell_table_destroy(cell_table *cells) {
    if (!cells) return;
    free(cells->cells);
    free(cells->faces);
    free(cells);
}

uint32_t cell_table_cell_of(const cell_table *cells, uint32_t face) {
    return cells->faces[face].cell;
}

static pt_vec3 corner_of(const pt_polygon *face, uint32_t index) {
    return face->points[index % face->point_count];
}

// ---- The eye ----

// The heights of the camera and of the cell's middle over a face's plane.
typedef struct face_heights {
    double camera, middle;
    double winding; // 1 if the points run counter-clockwise as the middle sees them, otherwise -1.
} face_heights;

static face_heights heights_over(const pt_polygon *face, pt_vec3 camera, pt_vec3 middle) {
    const pt_vec3 normal = polygon_normal(face->points, face->point_count);
    const double room = vec3_dot(normal, vec3_sub(middle, face->points[0]));
    const double winding = copysign(1, room);
    return (face_heights){winding * vec3_dot(normal, vec3_sub(camera, face->points[0])), fabs(room),
                          winding};
}

// The face that the way from the middle to the camera leads through, or passes closest to.
static const pt_polygon *face_toward(const pt_polygon *faces, uint32_t count, pt_vec3 camera,
                                     pt_vec3 middle) {
    const pt_polygon *best = faces;
    double best_inset = -INFINITY;
    for (const pt_polygon *face = faces; face < faces + count; face++) {
        const face_heights over = heights_over(face, camera, middle);
        double inset = over.camera < over.middle ? INFINITY : -INFINITY;
        for (uint32_t i = 0; i < face->point_count; i++) {
            const pt_vec3 from = vec3_sub(face->points[i], middle);
            const pt_vec3 along = vec3_sub(corner_of(face, i + 1), face->points[i]);
            if (vec3_length(along) <= 1e-9 * vec3_length(from)) continue;
            inset = fmin(inset, over.winding * vec3_dot(vec3_normalize(vec3_cross(along, from)),
                                                        vec3_sub(camera, middle)));
        }
        if (inset > best_inset) {
            best_inset = inset;
            best = face;
        }
    }
    return best;
}

// What doubles leave open of the camera's height over a face. The plane of a narrow one can tilt.
static double height_error(const pt_polygon *face, pt_vec3 camera, const bounding_box *cell) {
    double reach = 0;
    for (uint32_t i = 0; i < face->point_count; i++)
        reach = fmax(reach, vec3_distance(face->points[i], camera));
    const double area = vec3_length(polygon_area_vector(face->points, face->point_count));
    return 0x1p-49 * largest_coordinate(cell) * (1 + reach * reach / area);
}

typedef struct eye_step {
    pt_vec3 step;
    uint32_t cell;
    double error;
} eye_step;

static bool step_into_cell(const cell_table *table, uint32_t cell, pt_vec3 camera, eye_step *out) {
    const cell_entry *entry = &table->cells[cell];
    const pt_vec3 low = entry->bounds.low, high = entry->bounds.high;
    if (!(bounds_gap(&entry->bounds, &(bounding_box){camera, camera}) <= entry->rounding_limit))
        return false;
    const uint32_t count = table->desc->cells[cell].faces.count;
    const pt_polygon *faces = &table->desc->polygons[table->desc->cells[cell].faces.first];
    const pt_vec3 middle = cell_middle(table->desc, cell), inward = vec3_sub(middle, camera);
    const pt_polygon *crossed = face_toward(faces, count, camera, middle);
    const face_heights exit = heights_over(crossed, camera, middle);
    // Any plane among the points of a bent face is as good as this one.
    const double bend = polygon_bend(crossed->points, crossed->point_count);
    if (exit.camera < -entry->rounding_limit - 2 * bend) return false;

    const double to_face = exit.camera < 0 ? exit.camera / (exit.camera - exit.middle) : 0;
    const double resolution =
        0x1p-41 * vec3_distance(low, high) + 0x1p-44 * largest_coordinate(&entry->bounds);
    double share = to_face, share_error = 0;
    for (const pt_polygon *face = faces; face < faces + count; face++) {
        const face_heights over = heights_over(face, camera, middle);
        const double margin = fmin(fmax(0x1p-30 * over.middle, resolution), over.middle / 2);
        if (fabs(over.camera + to_face * (over.middle - over.camera)) >= margin) continue;
        share = fmax(share, (margin - over.camera) / (over.middle - over.camera));
        share_error = fmax(share_error, height_error(face, camera, &entry->bounds) / over.middle);
    }
    *out = (eye_step){vec3_scale(inward, share), cell, 0};
    if (share > 0 || exit.camera < bend) out->error = bend * vec3_length(inward) / exit.middle;
    out->error += fmin(share_error, share / 100) * vec3_length(inward);
    return true;
}

bool cell_table_place_eye(const cell_table *cells, pt_vec3 camera, placed_eye *out) {
    double least = INFINITY;
    eye_step found;
    for (uint32_t cell = 0; cell < cells->desc->cell_count && least > 0; cell++)
        if (step_into_cell(cells, cell, camera, &found))
            least = fmin(least, vec3_length(found.step));
    if (least == INFINITY) return false;
    for (uint32_t cell = 0; least > 0; cell++)
        if (step_into_cell(cells, cell, camera, &found) && 0.7 * vec3_length(found.step) <= least)
            break;
    *out = (placed_eye){vec3_add(camera, found.step), found.cell, found.error};
    return true;
}

// ---- Cracks ----

// From `from` to the point of the segment that is nearest to `point`.
static pt_vec3 nearest_on_segment(pt_vec3 from, pt_vec3 to, pt_vec3 point) {
    const pt_vec3 along = vec3_sub(to, from);
    const double span = vec3_dot(along, along);
    const double share = span > 0 ? vec3_dot(vec3_sub(point, from), along) / span : 0;
    return vec3_scale(along, fmax(0, fmin(1, share)));
}

static double distance_to_segment(pt_vec3 from, pt_vec3 to, pt_vec3 point) {
    return vec3_distance(nearest_on_segment(from, to, point), vec3_sub(point, from));
}

// A face among the others of its cell.
typedef struct face_in_cell {
    const pt_polygon *face, *first, *end;
    double limit;
} face_in_cell;

// A face without width is never drawn, so it closes no crack.
static double gap_at(const face_in_cell *at, pt_vec3 point) {
    double gap = at->limit;
    for (const pt_polygon *other = at->first; other < at->end && gap > 0; other++) {
        for (uint32_t i = 0; other != at->face && i < other->point_count; i++) {
            const double distance =
                distance_to_segment(other->points[i], corner_of(other, i + 1), point);
            if (distance < gap &&
                vec3_length(polygon_normal(other->points, other->point_count)) > 0)
                gap = distance;
        }
    }
    return gap;
}

// A crack is widest next to a corner: one of the edge's own, or that of a T-junction on it. Where
// faces overlap, the junction's stem crosses the edge, so the gap is also measured to either side.
static double widest_gap_along(const face_in_cell *at, pt_vec3 from, pt_vec3 to) {
    double widest =
        fmax(gap_at(at, vec3_lerp(from, to, 0.25)), gap_at(at, vec3_lerp(from, to, 0.75)));
    for (const pt_polygon *other = at->first; other < at->end; other++) {
        for (uint32_t i = 0; i < other->point_count; i++) {
            const double distance = distance_to_segment(from, to, other->points[i]);
            if (distance <= widest || distance > at->limit) continue;
            const pt_vec3 beside = vec3_add(from, nearest_on_segment(from, to, other->points[i]));
            widest = fmax(widest, gap_at(at, beside));
            const double length = vec3_distance(from, to);
            for (int side = -1; side <= 1; side += 2) {
                const double share = (vec3_distance(from, beside) + side * 4 * distance) / length;
                if (share > 0 && share < 1)
                    widest = fmax(widest, gap_at(at, vec3_lerp(from, to, share)));
            }
        }
    }
    return widest;
}

// How far a corner lies inside the line between its neighbours.
static double deepest_dent(const pt_polygon *face) {
    const pt_vec3 area = polygon_area_vector(face->points, face->point_count);
    double deepest = 0;
    for (uint32_t i = 0; i < face->point_count; i++) {
        const pt_vec3 before = face->points[i], corner = corner_of(face, i + 1),
                      after = corner_of(face, i + 2);
        if (vec3_dot(vec3_cross(vec3_sub(corner, before), vec3_sub(after, before)), area) < 0)
            deepest = fmax(deepest, distance_to_segment(before, after, corner));
    }
    return deepest;
}

static double measure_cracks(const cell_table *table, uint32_t cell, const pt_polygon *face) {
    const pt_range faces = table->desc->cells[cell].faces;
    const pt_polygon *first = &table->desc->polygons[faces.first];
    const face_in_cell at = {face, first, first + faces.count,
                             2 * table->cells[cell].rounding_limit};
    double widest = fmax(2 * polygon_bend(face->points, face->point_count), deepest_dent(face));
    for (uint32_t i = 0; i < face->point_count; i++)
        widest = fmax(widest, widest_gap_along(&at, face->points[i], corner_of(face, i + 1)));
    return fmin(1.5 * widest, at.limit);
}

double cell_table_crack_limit(const cell_table *cells, uint32_t polygon) {
    if (polygon >= cells->desc->polygon_count || cells->faces[polygon].cell == NO_CELL) return 0;
    return 2 * cells->cells[cells->faces[polygon].cell].rounding_limit;
}

double cell_table_crack_width(const cell_table *cells, uint32_t polygon) {
    if (cell_table_crack_limit(cells, polygon) == 0) return 0;
    face_entry *entry = &cells->faces[polygon];
    float width = atomic_load_explicit(&entry->crack_width, memory_order_relaxed);
    if (width == UNMEASURED) {
        width = (float)measure_cracks(cells, entry->cell, &cells->desc->polygons[polygon]);
        atomic_store_explicit(&entry->crack_width, width, memory_order_relaxed);
    }
    return width;
}
