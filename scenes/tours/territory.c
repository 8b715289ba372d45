#include "scenes/tours/territory.h"

#include "scenes/base/random.h"

#include <string.h>

// In eye heights.
#define MIN_OPENING 0.6
#define MIN_HEADROOM 0.15
#define MIN_ELBOW_ROOM 0.3

typedef struct territory_mark {
    uint32_t search;       // The last one that came here.
    uint32_t previous;     // The cell that it came from,
    uint32_t through_face; // and that cell's opening.
} territory_mark;

// Keeps a walk out of slits and ducts. Width is no measure: BSP cells cut doorways into slivers.
static bool is_passable(const territory *area, const pt_polygon *face) {
    if (!survey_is_open(area->land, face)) return false;
    pt_vec3 low = face->points[0], high = low;
    for (uint32_t i = 1; i < face->point_count; i++) {
        low = vec3_min(low, face->points[i]);
        high = vec3_max(high, face->points[i]);
    }
    const pt_vec3 size = vec3_sub(high, low);
    const bool level = size.z <= 1e-3 * fmin(size.x, size.y);
    return (level ? fmin(size.x, size.y) : size.z) >= MIN_OPENING * area->eye_height;
}

// Breadth first, over the cells that the current search has not marked. Ends at `goal` or once it
// has `limit` cells. Returns how many it has put in the queue.
static uint32_t flood(territory *area, uint32_t from, uint32_t goal, uint32_t limit) {
    const pt_world_desc *desc = area->land->desc;
    uint32_t count = 0;
    area->queue[count++] = from;
    area->marks[from].search = area->search;
    for (uint32_t next = 0; next < count && area->queue[next] != goal; next++) {
        const uint32_t cell = area->queue[next];
        const pt_range faces = desc->cells[cell].faces;
        // Starting at any face keeps all routes from taking the first of several equal ways.
        const uint32_t turn =
            (uint32_t)random_mix((uint64_t)area->search << 32 | cell) % faces.count;
        for (uint32_t k = 0; k < faces.count && count < limit; k++) {
            const uint32_t i = faces.first + (k + turn) % faces.count;
            const pt_polygon *face = &desc->polygons[i];
            if (!is_passable(area, face) || area->marks[face->target].search == area->search)
                continue;
            area->marks[face->target] = (territory_mark){area->search, cell, i};
            area->queue[count++] = face->target;
        }
    }
    return count;
}

// Some levels start in a booth that only a teleporter leaves, and a tour of that would say nothing.
static uint32_t choose_start(territory *area, uint32_t wish) {
    uint32_t best = wish == TERRITORY_NO_CELL ? 0 : wish;
    area->search++;
    uint32_t to_beat = flood(area, best, TERRITORY_NO_CELL, TERRITORY_MAX_CELLS);
    if (to_beat == TERRITORY_MAX_CELLS) return best;
    if (wish != TERRITORY_NO_CELL) to_beat *= TERRITORY_START_BONUS;
    for (uint32_t cell = 0; cell < area->land->desc->cell_count; cell++) {
        if (area->marks[cell].search == area->search) continue;
        const uint32_t count = flood(area, cell, TERRITORY_NO_CELL, UINT32_MAX);
        if (count <= to_beat) continue;
        best = cell;
        to_beat = count;
    }
    return best;
}

bool territory_create(territory *out, survey *land, uint32_t start, double eye_height) {
    const uint32_t cell_count = land->desc->cell_count;
    *out = (territory){.land = land,
                       .eye_height = eye_height,
                       .cells = calloc(TERRITORY_MAX_CELLS, sizeof(uint32_t)),
                       .queue = calloc(cell_count, sizeof(uint32_t)),
                       .marks = calloc(cell_count, sizeof(territory_mark))};
    if (!out->cells || !out->queue || !out->marks) return false;
    start = choose_start(out, start);
    out->search++;
    out->cell_count = flood(out, start, TERRITORY_NO_CELL, TERRITORY_MAX_CELLS);
    memcpy(out->cells, out->queue, out->cell_count * sizeof(uint32_t));
    return true;
}

void territory_free(territory *area) {
    free(area->cells);
    free(area->queue);
    free(area->marks);
}

bool territory_route(territory *area, uint32_t from, spot to, route *out) {
    out->count = 0;
    area->search++;
    flood(area, from, to.cell, UINT32_MAX);
    if (area->marks[to.cell].search != area->search) return true;

    size_t length = 2;
    for (uint32_t cell = to.cell; cell != from; cell = area->marks[cell].previous) length += 2;
    if (!array_reserve(out, length)) return false;
    out->count = length;
    out->items[--length] = to;
    for (uint32_t cell = to.cell;; cell = area->marks[cell].previous) {
        out->items[--length] = (spot){survey_cell(area->land, cell)->centre, cell};
        if (cell == from) return true;
        const pt_polygon *face = &area->land->desc->polygons[area->marks[cell].through_face];
        out->items[--length] = (spot){polygon_mean_point(face->points, face->point_count), cell};
    }
}

static bool has_room(const territory *area, spot at, pt_vec3 direction, double eye_heights) {
    const double needed = eye_heights * area->eye_height;
    return survey_advance(area->land, &at, direction, needed) >= needed;
}

stance territory_stand(const territory *area, spot *at) {
    if (area->eye_height > 0) {
        const pt_vec3 up = {0, 0, 1};
        spot feet = *at;
        survey_advance(area->land, &feet, vec3_scale(up, -1), INFINITY);
        if (!has_room(area, feet, up, 1 + MIN_HEADROOM)) return STANCE_NONE;
        *at = feet;
        survey_advance(area->land, at, up, area->eye_height);
    }
    if (survey_is_crowded(area->land, at->point)) return STANCE_CROWDED;
    for (int yaw = 0; yaw < 360 && area->eye_height > 0; yaw += 45)
        if (!has_room(area, *at, (pt_vec3){cos_degrees(yaw), sin_degrees(yaw), 0}, MIN_ELBOW_ROOM))
            return STANCE_SQUEEZED;
    return STANCE_FREE;
}
