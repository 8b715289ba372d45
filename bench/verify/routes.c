#include "bench/verify/routes.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_VIEWS = 4 };

struct route_finder {
    const pt_world_desc *desc;
    const cell_table *cells;
    projector *projections;
    uint64_t view_keys[KEPT_VIEWS];
    // Each has an item for every cell. A depth is that behind the cell's openings, or else 0.
    uint32_t *depths[KEPT_VIEWS], *fronts[2];
    uint32_t memory[];
};

route_finder *route_finder_create(const pt_world_desc *desc, const cell_table *cells,
                                  projector *projections) {
    const size_t count = desc->cell_count;
    route_finder *finder = calloc(1, sizeof *finder + (KEPT_VIEWS + 2) * count * sizeof(uint32_t));
    if (!finder) return NULL;
    finder->desc = desc;
    finder->cells = cells;
    finder->projections = projections;
    for (size_t i = 0; i < KEPT_VIEWS; i++) finder->depths[i] = &finder->memory[i * count];
    for (size_t i = 0; i < 2; i++) finder->fronts[i] = &finder->memory[(KEPT_VIEWS + i) * count];
    return finder;
}

void route_finder_destroy(route_finder *finder) { free(finder); }

static bool leads_on(const route_finder *finder, const view *from, uint32_t face) {
    if (finder->desc->polygons[face].kind == PT_WALL) return false;
    const projection *seen = project(finder->projections, from, face);
    return seen->visible && seen->shape.kind != PT_WALL && !projection_bounces(seen);
}

// Each round lists the cells at which a route of one more opening ends.
static void measure_routes(route_finder *finder, const view *from, route_start start,
                           uint32_t limit, uint32_t *depths) {
    const pt_world_desc *desc = finder->desc;
    memset(depths, 0, desc->cell_count * sizeof *depths);
    depths[start.cell] = start.depth + 1;
    finder->fronts[start.depth % 2][0] = start.cell;
    for (uint32_t depth = start.depth, count = 1; depth < limit && count; depth++) {
        const uint32_t *front = finder->fronts[depth % 2], *end = front + count;
        for (count = 0; front < end; front++) {
            const pt_range faces = desc->cells[*front].faces;
            for (uint32_t face = faces.first; face < faces.first + faces.count; face++) {
                const uint32_t target = desc->polygons[face].target;
                if (!leads_on(finder, from, face) || depths[target] == depth + 2) continue;
                depths[target] = depth + 2;
                finder->fronts[(depth + 1) % 2][count++] = target;
            }
        }
    }
}

route_start longest_route_through(route_finder *finder, const view *from, route_start start,
                                  uint32_t limit, uint32_t opening) {
    const uint32_t slot = from->bounces % KEPT_VIEWS;
    if (finder->view_keys[slot] != from->key)
        measure_routes(finder, from, start, limit, finder->depths[slot]);
    finder->view_keys[slot] = from->key;
    const uint32_t cell = cell_table_cell_of(finder->cells, opening);
    const pt_polygon *face = &finder->desc->polygons[opening];
    return (route_start){face->kind == PT_MIRROR ? cell : face->target, finder->depths[slot][cell]};
}
