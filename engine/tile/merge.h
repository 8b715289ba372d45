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

typedef struct pt_linked_wall {
    pt_draw_item wall;
    uint32_t next;       // 0 after the last.
    bool shares_surface; // With the one before.
} pt_linked_wall;

// Joins each wall to the latest of its surface, or else links it in after that one. The list starts
// at `linked[0]`, which has no wall.
PT_INLINE void link_by_surface(pt_walk *walk, pt_rect tile, pt_linked_wall *linked) {
    enum { SLOT_BITS = 8 };
    struct latest {
        uint32_t surface, link;
    } slots[1 << SLOT_BITS] = {0};
    linked[0].next = 0;
    for (uint32_t i = 0, count = 0, last = 0; i < walk->walls.count; i++) {
        const pt_draw_item wall = walk->walls.items[i];
        const uint32_t surface =
            wall.kind == PT_ITEM_PLAIN ? walk->world->faces[wall.item].surface : 0;
        struct latest *slot = &slots[surface * 0x9e3779b1 >> (32 - SLOT_BITS)];
        const bool is_known = slot->surface == surface && surface;
        if (is_known && join_items(walk, tile, &linked[slot->link].wall, wall.window)) continue;
        pt_fetch_surface(&walk->world->surfaces[surface]);
        const uint32_t before = is_known ? slot->link : last;
        linked[++count] = (pt_linked_wall){wall, linked[before].next, is_known};
        linked[before].next = count;
        last = before == last ? count : last;
        *slot = (struct latest){surface, count};
    }
}

// A merged item keeps the face of its first part. Parts that stay apart follow each other.
PT_INLINE void pt_merge_walls(pt_walk *walk, pt_rect tile) {
    pt_draw_list *walls = &walk->walls;
    pt_linked_wall *linked = pt_tile_memory(&walk->scratch, (walls->count + 1) * sizeof *linked);
    link_by_surface(walk, tile, linked);
    uint32_t count = 0;
    // A later part may have closed the gap between two.
    for (uint32_t at = linked[0].next; at; at = linked[at].next)
        if (!linked[at].shares_surface ||
            !join_items(walk, tile, &walls->items[count - 1], linked[at].wall.window))
            walls->items[count++] = linked[at].wall;
    walls->count = count;
}
