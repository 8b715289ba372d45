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

// A merged item keeps the face of its first part.
PT_INLINE void pt_merge_walls(pt_walk *walk, pt_rect tile) {
    enum { SLOT_BITS = 7 };
    pt_draw_list *walls = &walk->walls;
    struct latest {
        uint32_t surface, item;
    } slots[1 << SLOT_BITS] = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < walls->count; i++) {
        const pt_draw_item wall = walls->items[i];
        const uint32_t surface =
            wall.kind == PT_ITEM_PLAIN ? walk->world->faces[wall.item].surface : 0;
        struct latest *slot = &slots[surface * 0x9e3779b1 >> (32 - SLOT_BITS)];
        if (slot->surface == surface && surface &&
            join_items(walk, tile, &walls->items[slot->item], wall.window))
            continue;
        pt_fetch_surface(&walk->world->surfaces[surface]);
        *slot = (struct latest){surface, kept};
        walls->items[kept++] = wall;
    }
    walls->count = kept;
}
