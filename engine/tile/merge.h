// Joins the windows of walls that are parts of one surface, so that it is set up once and its
// strips are not filled in pieces. The picture stays the same.
#pragma once

#include "engine/projection/spans.h"
#include "engine/traversal/state.h"

PT_INLINE bool join_items(pt_walk *walk, pt_rect tile, pt_draw_item *whole, pt_window part) {
    if (whole->kind != PT_ITEM_MERGED)
        whole->window = pt_copy_window(&walk->scratch, tile, whole->window);
    whole->kind = PT_ITEM_MERGED;
    return pt_join_window(&whole->window, part);
}

// The items of the walls become the faces of their surfaces.
PT_INLINE void pt_merge_walls(pt_walk *walk, pt_rect tile) {
    enum { SLOT_BITS = 7 };
    pt_draw_list *walls = &walk->walls;
    uint32_t latest[1 << SLOT_BITS] = {0}, kept = 0;
    for (uint32_t i = 0; i < walls->count; i++) {
        pt_draw_item wall = walls->items[i];
        wall.item = walk->world->faces[wall.item].merged_surface;
        uint32_t *slot = &latest[wall.item * 0x9e3779b1 >> (32 - SLOT_BITS)];
        pt_draw_item *earlier = &walls->items[*slot];
        if (*slot < kept && earlier->item == wall.item && wall.kind == PT_ITEM_PLAIN &&
            join_items(walk, tile, earlier, wall.window))
            continue;
        __builtin_prefetch(&walk->world->surfaces[wall.item]);
        __builtin_prefetch(&walk->world->surfaces[wall.item].texturing.v);
        *slot = kept;
        walls->items[kept++] = wall;
    }
    walls->count = kept;
}
