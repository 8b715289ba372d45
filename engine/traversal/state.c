#include "engine/traversal/state.h"

#include <stdlib.h>
#include <string.h>

void pt_grow_draw_list(pt_walk *walk, pt_draw_list *list) { PT_RESERVE(&walk->scratch, list, 1); }

// Serials only grow, so what the tables say of earlier frames and other worlds is harmless.
void pt_walk_prepare(pt_walk *walk, const pt_world *world, pt_limits limits) {
    walk->world = world;
    walk->limits = limits;
    walk->way_from_eye = pt_view_memory(&walk->scratch, (limits.depth + 1) * sizeof(void *));
    if (world->cell_count <= walk->cell_capacity) return;
    free(walk->camera_cells);
    walk->cell_capacity = 0;
    walk->camera_cells = calloc(2 * (size_t)world->cell_count, sizeof *walk->camera_cells);
    pt_needed(&walk->scratch, walk->camera_cells);
    walk->bounce_cells = walk->camera_cells + world->cell_count;
    walk->cell_capacity = world->cell_count;
}

void pt_walk_free(pt_walk *walk) {
    free(walk->camera_cells);
    free(walk->walls.items);
    free(walk->details.items);
    free(walk->openings.items);
    free(walk->portals.items);
    pt_arena_free(&walk->scratch.tile);
    pt_arena_free(&walk->scratch.view);
}

void pt_walk_begin_pass(pt_walk *walk, pt_pass pass) {
    do pass.serial = (uint32_t)++walk->serial;
    while (!pass.serial);
    walk->pass = pass;
    walk->cells = pass.viewpoint->bounces ? walk->bounce_cells : walk->camera_cells;
    walk->viewpoint_serial = pass.viewpoint->serial;
    walk->budget = full_budget();
    walk->filled_walls = 0;
    walk->walls.count = walk->details.count = walk->openings.count = walk->portals.count = 0;
}

const pt_viewpoint *pt_walk_renew_viewpoint(pt_walk *walk, pt_viewpoint viewpoint) {
    pt_viewpoint *copy = pt_tile_memory(&walk->scratch, sizeof *copy);
    *copy = viewpoint;
    copy->serial = ++walk->serial;
    return copy;
}

const pt_viewpoint *pt_walk_viewpoint_through(pt_walk *walk, const pt_viewpoint *viewpoint,
                                              uint32_t face) {
    return pt_walk_renew_viewpoint(walk, pt_viewpoint_through(viewpoint, walk->world, face));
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
