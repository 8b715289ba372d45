#include "scenes/tours/heightfield.h"

#include "scenes/vector.h"

enum {
    MAX_CLIPPED_POINTS = PT_MAX_POINTS_PER_POLYGON + 16,
    // Bounds on the number of times that a polygon is added to a column.
    BASE_WORK = 1 << 22,
    WORK_PER_POLYGON = 2,
};

#define SAME_HEIGHT 0.1f // Polygons this close count as layers of one surface.

pt_vec3 heightfield_to_world(const heightfield *field, pt_vec3 point) {
    return vec3_add_scaled(field->origin, point, field->column_width);
}

pt_vec3 heightfield_from_world(const heightfield *field, pt_vec3 point) {
    return vec3_scale(vec3_sub(point, field->origin), 1 / field->column_width);
}

bounding_box bounds_cropped(bounding_box bounds, pt_vec3 centre, double side) {
    const pt_vec3 reach = {side / 2, side / 2, INFINITY};
    return (bounding_box){vec3_max(bounds.low, vec3_sub(centre, reach)),
                          vec3_min(bounds.high, vec3_add(centre, reach))};
}

static uint8_t outer_facing(float lead, uint8_t own, uint8_t other) {
    if (fabsf(lead) <= SAME_HEIGHT) return own > other ? own : other;
    return lead > 0 ? own : other;
}

static void absorb(solid_span *span, const solid_span *other) {
    span->top_facing = outer_facing(span->top - other->top, span->top_facing, other->top_facing);
    span->bottom_facing =
        outer_facing(other->bottom - span->bottom, span->bottom_facing, other->bottom_facing);
    const int count = span->polygon_count + other->polygon_count;
    span->polygon_count = (uint8_t)(count < UINT8_MAX ? count : UINT8_MAX);
    span->fronts |= other->fronts;
    if (other->top > span->top) span->top = other->top;
    if (other->bottom < span->bottom) span->bottom = other->bottom;
}

// There must be room for one more span.
static void add_span(heightfield *field, size_t column, solid_span added) {
    solid_span *spans = field->spans.items;
    uint32_t *link = &field->columns[column];
    while (*link != NO_SPAN && spans[*link].top + 1 < added.bottom) link = &spans[*link].above;
    if (*link == NO_SPAN || spans[*link].bottom - 1 > added.top) {
        uint32_t index = field->free_span;
        if (index == NO_SPAN)
            index = (uint32_t)field->spans.count++;
        else
            field->free_span = spans[index].above;
        added.above = *link;
        spans[index] = added;
        *link = index;
        return;
    }
    solid_span *span = &spans[*link];
    absorb(span, &added);
    while (span->above != NO_SPAN && spans[span->above].bottom - 1 <= span->top) {
        const uint32_t merged = span->above;
        absorb(span, &spans[merged]);
        span->above = spans[merged].above;
        spans[merged].above = field->free_span;
        field->free_span = merged;
    }
}

static convex_polygon clip_at(convex_polygon whole, bool along_x, double at, clip_side kept,
                              pt_vec3 *out) {
    double heights[MAX_CLIPPED_POINTS];
    for (uint32_t i = 0; i < whole.count; i++)
        heights[i] = (along_x ? whole.points[i].x : whole.points[i].y) - at;
    const uint32_t count = polygon_clip(whole, heights, kept, out, MAX_CLIPPED_POINTS);
    return (convex_polygon){out, count < MAX_CLIPPED_POINTS ? count : MAX_CLIPPED_POINTS};
}

// The part within one row or one line of columns.
static convex_polygon slice(convex_polygon whole, bool along_x, uint32_t index, pt_vec3 *out) {
    pt_vec3 half[MAX_CLIPPED_POINTS];
    return clip_at(clip_at(whole, along_x, index, CLIP_KEEP_ABOVE, half), along_x, index + 1.0,
                   CLIP_KEEP_BELOW, out);
}

// The rows or columns, of `size`, that an interval touches.
static pt_range touched(double low, double high, uint32_t size) {
    if (high < 0 || low >= size) return (pt_range){0, 0};
    const uint32_t first = low > 0 ? (uint32_t)low : 0;
    return (pt_range){first, (high < size ? (uint32_t)high + 1 : size) - first};
}

static bool add_row(heightfield *field, convex_polygon strip, bounding_box box, uint32_t y,
                    solid_span span) {
    const pt_range run = touched(box.low.x, box.high.x, field->size[0]);
    if (!array_reserve(&field->spans, run.count)) return false;
    const bool is_uniform = box.high.z - box.low.z <= SAME_HEIGHT ||
                            (box.low.x >= run.first && box.high.x < run.first + 1);
    for (uint32_t x = run.first; x < run.first + run.count; x++) {
        if (!is_uniform) {
            pt_vec3 points[MAX_CLIPPED_POINTS];
            const convex_polygon part = slice(strip, true, x, points);
            if (part.count == 0) continue;
            box = polygon_bounds(part);
        }
        span.bottom = (float)box.low.z;
        span.top = (float)box.high.z;
        add_span(field, (size_t)y * field->size[0] + x, span);
    }
    return true;
}

// Leaves out the axes that the vector is nearly square to.
static uint8_t direction_bits(pt_vec3 vector) {
    const double least = 0.2 * vec3_length(vector);
    return (uint8_t)((vector.x > least) | (vector.x < -least) << 1 | (vector.y > least) << 2 |
                     (vector.y < -least) << 3);
}

static solid_span facings_of(convex_polygon shape, bool one_sided) {
    const pt_vec3 area = polygon_area_vector(shape.points, shape.count);
    if (100 * area.z * area.z <= vec3_dot(area, area))
        return (solid_span){.bottom_facing = FACING_EDGE,
                            .top_facing = FACING_EDGE,
                            .fronts = direction_bits(area)};
    const uint8_t back = one_sided ? FACING_CULLED : FACING_BACK;
    return (solid_span){.bottom_facing = area.z > 0 ? back : FACING_FRONT,
                        .top_facing = area.z > 0 ? FACING_FRONT : back};
}

static bool add_polygon(heightfield *field, const pt_polygon *polygon) {
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    for (uint32_t i = 0; i < polygon->point_count; i++)
        points[i] = heightfield_from_world(field, polygon->points[i]);
    const convex_polygon whole = {points, polygon->point_count};
    const bounding_box box = polygon_bounds(whole);
    if (touched(box.low.x, box.high.x, field->size[0]).count == 0) return true;
    const pt_range rows = touched(box.low.y, box.high.y, field->size[1]);
    solid_span span = facings_of(whole, polygon->one_sided);
    span.polygon_count = 1;
    if (rows.count == 1 && box.low.y >= rows.first && box.high.y < rows.first + 1)
        return add_row(field, whole, box, rows.first, span);
    for (uint32_t y = rows.first; y < rows.first + rows.count; y++) {
        pt_vec3 strip_points[MAX_CLIPPED_POINTS];
        const convex_polygon strip = slice(whole, false, y, strip_points);
        if (strip.count && !add_row(field, strip, polygon_bounds(strip), y, span)) return false;
    }
    return true;
}

// A polygon touches about area / width^2 + length / width columns more than one.
static double affordable_width(const scene_soup *soup, bounding_box bounds, double width) {
    double area = 0, length = 0;
    for (uint32_t i = 0; i < soup->count; i++) {
        const convex_polygon shape = {soup->polygons[i].points, soup->polygons[i].point_count};
        const bounding_box box = polygon_bounds(shape);
        const pt_vec3 size =
            vec3_sub(vec3_min(box.high, bounds.high), vec3_max(box.low, bounds.low));
        if (size.x < 0 || size.y < 0) continue;
        length += size.x + size.y;
        if (size.x > width && size.y > width)
            area += fmin(fabs(polygon_area_vector(shape.points, shape.count).z), size.x * size.y);
    }
    const double budget = BASE_WORK + (double)WORK_PER_POLYGON * soup->count;
    return fmax(width, (length + sqrt(length * length + 4 * budget * area)) / (2 * budget));
}

bool heightfield_create(heightfield *out, const scene_soup *soup, bounding_box bounds,
                        double column_width) {
    const double width = affordable_width(soup, bounds, column_width);
    // An odd margin keeps walls at round coordinates off the borders between columns.
    const pt_vec3 origin = vec3_add_scaled(bounds.low, (pt_vec3){1.37, 1.37, 0}, -width);
    *out = (heightfield){.origin = origin,
                         .column_width = width,
                         .size = {(uint32_t)((bounds.high.x - origin.x) / width) + 2,
                                  (uint32_t)((bounds.high.y - origin.y) / width) + 2}};
    out->columns = calloc((size_t)out->size[0] * out->size[1], sizeof *out->columns);
    bool has_memory = out->columns && array_push(&out->spans, (solid_span){0}); // NO_SPAN
    for (uint32_t i = 0; has_memory && i < soup->count; i++)
        has_memory = add_polygon(out, &soup->polygons[i]);
    return has_memory;
}

void heightfield_free(heightfield *field) {
    free(field->columns);
    array_free(&field->spans);
}

static bool is_within(const heightfield *field, double x, double y) {
    return x >= 0 && y >= 0 && x < field->size[0] && y < field->size[1];
}

uint32_t heightfield_floor_at(const heightfield *field, pt_vec3 point) {
    if (!is_within(field, point.x, point.y)) return NO_SPAN;
    const solid_span *spans = field->spans.items;
    uint32_t under = NO_SPAN;
    for (uint32_t span = field->columns[(size_t)point.y * field->size[0] + (size_t)point.x];
         span != NO_SPAN && spans[span].bottom <= point.z; span = spans[span].above)
        under = span;
    return spans[under].top < point.z ? under : NO_SPAN;
}

static uint32_t span_between(const heightfield *field, size_t column, double from, double to) {
    const double low = from < to ? from : to, high = from < to ? to : from;
    const solid_span *spans = field->spans.items;
    uint32_t span = field->columns[column];
    while (span != NO_SPAN && spans[span].top < low) span = spans[span].above;
    return spans[span].bottom <= high ? span : NO_SPAN;
}

heightfield_hit heightfield_cast(const heightfield *field, pt_vec3 from, pt_vec3 direction,
                                 double limit) {
    const double start[2] = {from.x, from.y}, speed[2] = {direction.x, direction.y};
    double at[2], next[2], stride[2]; // The column, and the distances to and between its borders.
    for (int axis = 0; axis < 2; axis++) {
        at[axis] = floor(start[axis]);
        stride[axis] = speed[axis] == 0 ? (double)INFINITY : 1 / fabs(speed[axis]);
        next[axis] =
            stride[axis] * (speed[axis] < 0 ? start[axis] - at[axis] : at[axis] + 1 - start[axis]);
    }
    for (double entry = 0; entry < limit && is_within(field, at[0], at[1]);) {
        const int axis = next[1] < next[0];
        const double exit = next[axis] < limit ? next[axis] : limit;
        const uint32_t span =
            span_between(field, (size_t)at[1] * field->size[0] + (size_t)at[0],
                         from.z + direction.z * entry, from.z + direction.z * exit);
        if (span != NO_SPAN) {
            const uint8_t fronts = field->spans.items[span].fronts;
            return (heightfield_hit){
                entry, fronts && !(fronts & direction_bits(vec3_scale(direction, -1))),
                field->spans.items[span].polygon_count};
        }
        entry = exit;
        next[axis] += stride[axis];
        at[axis] += speed[axis] < 0 ? -1 : 1;
    }
    return (heightfield_hit){.distance = INFINITY};
}
