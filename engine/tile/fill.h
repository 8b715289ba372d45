// Fills what a walk has listed. There is a way for each draw mode.
#pragma once

#include "engine/simd/simd.h"
#include "engine/tile/worker.h"

// A mirror or teleport that shows, and so needs a pass of its own.
typedef struct pt_opening {
    pt_draw_item item;
    pt_strips won; // The pixels of its window at which it shows. No places: all of them.
} pt_opening;

// What a pass leaves to others. It is in the tile's memory.
typedef struct pt_leftovers {
    pt_opening *openings;
    uint32_t opening_count;
    pt_strips cracks; // Pixels to be settled by rays.
} pt_leftovers;

#define pt_fill_clipped PT_KERNEL(pt_fill_clipped)
pt_leftovers pt_fill_clipped(pt_worker *worker, uint32_t id_flags);

#define pt_fill_whole PT_KERNEL(pt_fill_whole)
pt_leftovers pt_fill_whole(pt_worker *worker);

// Lets the walk that follows fill whole polygons as it goes. pt_fill_whole then does the rest.
#define pt_begin_early_fill PT_KERNEL(pt_begin_early_fill)
void pt_begin_early_fill(pt_worker *worker);

// The steps that both take.

// Draws the details of the cells that the walk listed, through their windows or over the pass.
#define pt_fill_details PT_KERNEL(pt_fill_details)
void pt_fill_details(pt_worker *worker, pt_draw draw);

// Counts the walk's polygons at each pixel, for the overdraw overlay.
#define pt_count_layers PT_KERNEL(pt_count_layers)
void pt_count_layers(pt_worker *worker, pt_draw draw);

// A copy in the tile's memory, without the strips that are empty.
#define pt_keep_strips PT_KERNEL(pt_keep_strips)
pt_strips pt_keep_strips(pt_worker *worker, pt_strips strips);

// Adds the openings that have pixels left once the fragments are resolved.
#define pt_collect_openings PT_KERNEL(pt_collect_openings)
void pt_collect_openings(pt_worker *worker, pt_leftovers *out);

typedef void pt_wall_part_drawer(pt_worker *worker, const pt_primitive *part, pt_window window);

// Hands each side of the sky that a window shows to `draw`.
#define pt_split_sky PT_KERNEL(pt_split_sky)
void pt_split_sky(pt_worker *worker, pt_primitive wall, pt_window window,
                  pt_wall_part_drawer *draw);

// A light map's place is known only once its lighting has arrived, so that is fetched a wall
// earlier.
PT_INLINE void pt_fetch_textures(const pt_world *world, uint32_t next_face, uint32_t later_face) {
    const pt_surface *next = pt_surface_of(world, next_face),
                     *later = pt_surface_of(world, later_face);
    __builtin_prefetch(&world->textures[later->texture]);
    // Fetching from NULL would search the page tables each time.
    if (!world->lighting_count) return;
    __builtin_prefetch(&world->lightings[later->lighting]);
    __builtin_prefetch(&world->lightings[later->lighting].map);
    __builtin_prefetch(world->lightings[next->lighting].map);
}

// Hands each wall that the walk has not filled to `draw`. Their depth planes are not set.
PT_INLINE void pt_for_each_wall(pt_worker *worker, pt_wall_part_drawer *draw) {
    const pt_world *world = worker->view.world;
    const pt_draw_list *walls = &worker->walk.walls;
    const bool textures = pt_shows_textures(&worker->view);
    for (uint32_t i = worker->walk.filled_walls; i < walls->count; i++) {
        const pt_draw_item *item = &walls->items[i];
        if (textures && i + 2 < walls->count) pt_fetch_textures(world, item[1].item, item[2].item);
        pt_primitive wall = {.surface = pt_surface_of(world, item->item), .face = item->item};
        if (item->kind == PT_ITEM_CUTOFF) {
            const pt_pack_slot slot = pt_find_slot(world, item->item);
            pt_surface *black = pt_tile_memory(&worker->walk.scratch, sizeof *black);
            *black = (pt_surface){.is_infinitely_far = true,
                                  .normal = pt_slot_normal(slot),
                                  .anchor = pt_slot_corner(slot, 0)};
            wall.surface = black;
            wall.id_flags = PT_ID_CUTOFF;
        }
        if (textures && wall.surface->kind == PT_MATERIAL_SKY)
            pt_split_sky(worker, wall, item->window, draw);
        else
            draw(worker, &wall, item->window);
    }
}
