#include "bench/peers/llvmpipe/overlaps.h"

#include "scenes/vector.h"

// Pixels this close to an outline may go either way, so they say nothing about order.
static const double edge_margin = 0.125;

typedef struct column_range {
    double left, right;
} column_range;

static column_range cross_section(const pt_vec3 *corners, uint32_t count, double y) {
    column_range range = {INFINITY, -INFINITY};
    pt_vec3 from = corners[count - 1];
    for (uint32_t i = 0; i < count; from = corners[i++]) {
        const pt_vec3 to = corners[i];
        if ((from.y <= y) == (to.y <= y)) continue;
        const double x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        if (x < range.left) range.left = x;
        if (x > range.right) range.right = x;
    }
    return range;
}

// The first and last pixel of a row that lie well inside a polygon.
static column_range inner_span(const visible_set *visible, pt_range screen_polygon, uint32_t row) {
    const pt_vec3 *corners = &visible->screen_points.items[screen_polygon.first];
    const column_range above =
        cross_section(corners, screen_polygon.count, row + 0.5 - edge_margin);
    const column_range below =
        cross_section(corners, screen_polygon.count, row + 0.5 + edge_margin);
    return (column_range){fmax(ceil(fmax(above.left, below.left) + edge_margin - 0.5), 0),
                          fmin(floor(fmin(above.right, below.right) - edge_margin - 0.5),
                               visible->pinhole.size.width - 1)};
}

static const pixel_run *run_at(const visible_set *visible, uint32_t row, double column) {
    size_t low = visible->row_runs[row], high = visible->row_runs[row + 1] - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (visible->runs.items[middle].end <= column)
            low = middle + 1;
        else
            high = middle;
    }
    return &visible->runs.items[low];
}

// What shows within a masked polygon's outline may be behind one of its holes.
static bool hides(const visible_set *visible, uint32_t shown, uint32_t covered, double column,
                  uint32_t row) {
    const visible_polygon *polygons = visible->polygons.items;
    if (!(polygons[covered].state.features & SHADER_HOLES)) return true;
    const pt_vec3 ray = pinhole_ray(&visible->pinhole, column + 0.5, row + 0.5);
    return vec3_dot(polygons[shown].plane, ray) > vec3_dot(polygons[covered].plane, ray);
}

// `noted` holds, for each polygon, 1 plus the last polygon that it was found to hide.
static bool find_occluders(const visible_set *visible, uint32_t polygon, uint32_t *noted,
                           overlaps *out) {
    const pt_range screen_polygon = visible->polygons.items[polygon].screen_polygon;
    double top = visible->pinhole.size.height, bottom = 0;
    for (uint32_t i = 0; i < screen_polygon.count; i++) {
        top = fmin(top, visible->screen_points.items[screen_polygon.first + i].y);
        bottom = fmax(bottom, visible->screen_points.items[screen_polygon.first + i].y);
    }
    for (uint32_t row = (uint32_t)fmax(top, 0); row + 0.5 < bottom; row++) {
        const column_range span = inner_span(visible, screen_polygon, row);
        if (span.left > span.right) continue;
        const pixel_run *run = run_at(visible, row, span.left);
        for (uint32_t column = (uint32_t)span.left; column <= span.right; column = run++->end) {
            const uint32_t shown = run->polygon;
            if (shown == polygon || noted[shown] == polygon + 1) continue;
            if (!hides(visible, shown, polygon, column, row) &&
                !hides(visible, shown, polygon, fmin(run->end - 1, span.right), row))
                continue;
            noted[shown] = polygon + 1;
            if (!array_push(&out->occluders, shown)) return false;
        }
    }
    return true;
}

bool overlaps_find(const visible_set *visible, overlaps *out) {
    const size_t count = visible->polygons.count;
    *out = (overlaps){.firsts = calloc(count + 1, sizeof *out->firsts)};
    uint32_t *noted = calloc(count, sizeof *noted);
    bool has_memory = out->firsts && noted;
    for (uint32_t polygon = 0; has_memory && polygon < count; polygon++) {
        has_memory = find_occluders(visible, polygon, noted, out);
        out->firsts[polygon + 1] = out->occluders.count;
    }
    free(noted);
    return has_memory;
}

void overlaps_free(overlaps *freed) {
    free(freed->firsts);
    array_free(&freed->occluders);
}
