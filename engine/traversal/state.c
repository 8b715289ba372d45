#include "engine/traversal/state.h"

#include <stdlib.h>
#include <string.h>

void pt_grow_draw_list(pt_walk *walk, pt_draw_list *list) {
    const uint32_t capacity = list->capacity ? 2 * list->capacity : 1 << 14;
    list->items =
        pt_needed(&walk->scratch, reallocarray(list->items, capacity, sizeof(pt_draw_item)));
    list->capacity = capacity;
}

static void free_tables(pt_walk *walk) {
    free(walk->camera_cells);
    free(walk->bounce_cells);
    free(walk->cluster_passes);
}

// Serials only grow, so what the tables say of earlier frames and other worlds is harmless.
bool pt_walk_prepare(pt_walk *walk, const pt_world *world) {
    walk->world = world;
    pt_arena_reset(&walk->scratch.view);
    if (world->cell_count <= walk->cell_capacity && world->cluster_count <= walk->cluster_capacity)
        return true;
    const uint32_t cells = (uint32_t)greater(world->cell_count, walk->cell_capacity);
    const uint32_t clusters = (uint32_t)greater(world->cluster_count, walk->cluster_capacity);
    free_tables(walk);
    walk->camera_cells = calloc(cells, sizeof *walk->camera_cells);
    walk->bounce_cells = calloc(cells, sizeof *walk->bounce_cells);
    walk->cluster_passes = calloc(clusters + 1, sizeof *walk->cluster_passes);
    const bool complete = walk->camera_cells && walk->bounce_cells && walk->cluster_passes;
    walk->cell_capacity = complete ? cells : 0;
    walk->cluster_capacity = complete ? clusters : 0;
    return complete;
}

void pt_walk_free(pt_walk *walk) {
    free_tables(walk);
    free(walk->walls.items);
    free(walk->clusters.items);
    free(walk->openings.items);
    free(walk->portals.items);
    pt_arena_free(&walk->scratch.tile);
    pt_arena_free(&walk->scratch.view);
    for (int i = 0; i < PT_MAX_BOUNCES; i++) pt_arena_free(&walk->bounce_memory[i]);
}

void pt_walk_begin_pass(pt_walk *walk, pt_pass pass) {
    do pass.serial = (uint32_t)++walk->serial;
    while (!pass.serial);
    walk->pass = pass;
    walk->budget = full_budget();
    walk->walls.count = walk->clusters.count = walk->openings.count = 0;
}

const pt_viewpoint *pt_walk_viewpoint_through(pt_walk *walk, const pt_viewpoint *viewpoint,
                                              uint32_t face) {
    pt_viewpoint *next = pt_tile_memory(&walk->scratch, sizeof *next);
    *next = pt_viewpoint_through(viewpoint, walk->world, face);
    next->serial = ++walk->serial;
    pt_arena_reset(&walk->bounce_memory[next->bounces - 1]);
    return next;
}

bool pt_note_arrivals(pt_walk *walk, pt_cell_marks *marks, pt_window window) {
    const pt_rect bounds = walk->pass.bounds.rect;
    const int32_t left = left_of(bounds), words = (right_of(bounds) - left + 63) / 64;
    if (!marks->arrivals.pixels) {
        const size_t bytes =
            (size_t)(words * (bottom_of(bounds) - top_of(bounds))) * sizeof(uint64_t);
        marks->arrivals.pixels = memset(pt_tile_memory(&walk->scratch, bytes), 0, bytes);
    }
    uint64_t fresh = 0;
    for (int32_t y = top_of(window.rect); y < bottom_of(window.rect); y++) {
        uint64_t *row = &marks->arrivals.pixels[(y - top_of(bounds)) * words];
        const pt_span span = *spans_at(window, y);
        for (int32_t x = first_of(span) - left, end = end_of(span) - left; x < end;
             x = (x | 63) + 1) {
            const uint64_t bits = UINT64_MAX >> (64 - lesser_int(end - x, 64)) << x % 64;
            fresh |= bits & ~row[x / 64];
            row[x / 64] |= bits;
        }
    }
    return fresh;
}
