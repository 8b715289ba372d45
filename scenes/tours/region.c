#include "scenes/tours/region.h"

#include "scenes/base/random.h"
#include "scenes/tours/tour.h"

#include <string.h>

// In eye heights.
#define MIN_OPENING 0.6
#define MIN_HEADROOM 0.15
#define MIN_WALL_GAP 0.3

typedef struct region_mark {
    uint32_t search;       // The last one that came here.
    uint32_t previous;     // The cell that it came from,
    uint32_t through_face; // and that cell's opening.
} region_mark;

// Keeps a walk out of slits and ducts. Width is no measure: BSP cells cut doorways into slivers.
static bool is_passable(const reachable_region *region, const pt_polygon *face) {
    if (!probe_is_open(region->probe, face)) return false;
    pt_vec3 low = face->points[0], high = low;
    for (uint32_t i = 1; i < face->point_count; i++) {
        low = vec3_min(low, face->points[i]);
        high = vec3_max(high, face->points[i]);
    }
    const pt_vec3 size = vec3_sub(high, low);
    const bool level = size.z <= 1e-3 * fmin(size.x, size.y);
    return (level ? fmin(size.x, size.y) : size.z) >= MIN_OPENING * region->eye_height;
}

// Breadth first, over the cells that the current search has not marked. Ends at `goal` or once it
// has `limit` cells. Returns how many it has put in the queue.
static uint32_t flood(reachable_region *region, uint32_t from, uint32_t goal, uint32_t limit) {
    const pt_world_desc *desc = region->probe->desc;
    uint32_t count = 0;
    region->queue[count++] = from;
    region->marks[from].search = region->search;
    for (uint32_t next = 0; next < count && region->queue[next] != goal; next++) {
        const uint32_t cell = region->queue[next];
        const pt_range faces = desc->cells[cell].faces;
        // Starting at any face keeps all routes from taking the first of several equal ways.
        const uint32_t turn =
            (uint32_t)random_mix((uint64_t)region->search << 32 | cell) % faces.count;
        for (uint32_t k = 0; k < faces.count && count < limit; k++) {
            const uint32_t i = faces.first + (k + turn) % faces.count;
            const pt_polygon *face = &desc->polygons[i];
            if (!is_passable(region, face) || region->marks[face->target].search == region->search)
                continue;
            region->marks[face->target] = (region_mark){region->search, cell, i};
            region->queue[count++] = face->target;
        }
    }
    return count;
}

// Some levels start in a booth that only a teleporter leaves, and a tour of that would say nothing.
static uint32_t choose_start(reachable_region *region, uint32_t wish) {
    uint32_t best = wish == REGION_NO_CELL ? 0 : wish;
    region->search++;
    uint32_t to_beat = flood(region, best, REGION_NO_CELL, REGION_MAX_CELLS);
    if (to_beat == REGION_MAX_CELLS) return best;
    if (wish != REGION_NO_CELL) to_beat *= TOUR_START_BONUS;
    for (uint32_t cell = 0; cell < region->probe->desc->cell_count; cell++) {
        if (region->marks[cell].search == region->search) continue;
        const uint32_t count = flood(region, cell, REGION_NO_CELL, UINT32_MAX);
        if (count <= to_beat) continue;
        best = cell;
        to_beat = count;
    }
    return best;
}

bool region_create(reachable_region *out, ray_probe *probe, uint32_t start, double eye_height) {
    const uint32_t cell_count = probe->desc->cell_count;
    *out = (reachable_region){.probe = probe,
                              .eye_height = eye_height,
                              .cells = calloc(REGION_MAX_CELLS, sizeof(uint32_t)),
                              .queue = calloc(cell_count, sizeof(uint32_t)),
                              .marks = calloc(cell_count, sizeof(region_mark))};
    if (!out->cells || !out->queue || !out->marks) return false;
    start = choose_start(out, start);
    out->search++;
    out->cell_count = flood(out, start, REGION_NO_CELL, REGION_MAX_CELLS);
    memcpy(out->cells, out->queue, out->cell_count * sizeof(uint32_t));
    return true;
}

void region_free(reachable_region *region) {
    free(region->cells);
    free(region->queue);
    free(region->marks);
}

bool region_route(reachable_region *region, uint32_t from, cell_point to, route *out) {
    out->count = 0;
    region->search++;
    flood(region, from, to.cell, UINT32_MAX);
    if (region->marks[to.cell].search != region->search) return true;

    size_t length = 2;
    for (uint32_t cell = to.cell; cell != from; cell = region->marks[cell].previous) length += 2;
    if (!array_reserve(out, length)) return false;
    out->count = length;
    out->items[--length] = to;
    for (uint32_t cell = to.cell;; cell = region->marks[cell].previous) {
        out->items[--length] = (cell_point){probe_cell(region->probe, cell)->centre, cell};
        if (cell == from) return true;
        const pt_polygon *face = &region->probe->desc->polygons[region->marks[cell].through_face];
        out->items[--length] =
            (cell_point){polygon_mean_point(face->points, face->point_count), cell};
    }
}

static bool has_room(const reachable_region *region, cell_point at, pt_vec3 direction,
                     double eye_heights) {
    const double needed = eye_heights * region->eye_height;
    return probe_advance(region->probe, &at, direction, needed) >= needed;
}

clearance region_stand(const reachable_region *region, cell_point *at) {
    if (region->eye_height > 0) {
        const pt_vec3 up = {0, 0, 1};
        cell_point feet = *at;
        probe_advance(region->probe, &feet, vec3_scale(up, -1), INFINITY);
        if (!has_room(region, feet, up, 1 + MIN_HEADROOM)) return CLEARANCE_OFF_FLOOR;
        *at = feet;
        probe_advance(region->probe, at, up, region->eye_height);
    }
    if (probe_is_in_object(region->probe, at->point)) return CLEARANCE_IN_OBJECT;
    for (int yaw = 0; yaw < 360 && region->eye_height > 0; yaw += 45)
        if (!has_room(region, *at, (pt_vec3){cos_degrees(yaw), sin_degrees(yaw), 0}, MIN_WALL_GAP))
            return CLEARANCE_NEAR_WALL;
    return CLEARANCE_FREE;
}
