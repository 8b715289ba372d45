// Joins windows that show the same thing, so that it is set up once and its strips are not filled
// in pieces. The picture stays the same.
#pragma once

#include "engine/projection/spans.h"
#include "engine/traversal/state.h"

PT_INLINE bool join_items(pt_walk *walk, pt_rect tile, pt_draw_item *whole, pt_window part) {
    if (whole->kind != PT_ITEM_MERGED)
        whole->window = pt_copy_window(&walk->scratch, tile, whole->window);
    whole->kind = PT_ITEM_MERGED;
    return pt_join_window(&whole->window, part);
}

// Joins the walls that are parts of one surface. Their items become that surface's face.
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

// By cell, and then from the left. A Shell sort, since most lists are short.
PT_INLINE void sort_details(pt_draw_list *list) {
    uint32_t gap = 1;
    while (gap < list->count / 9) gap = 3 * gap + 1;
    for (; gap; gap /= 3)
        for (uint32_t i = gap; i < list->count; i++) {
            const pt_draw_item next = list->items[i];
            uint32_t at = i;
            for (; at >= gap; at -= gap) {
                const pt_draw_item *before = &list->items[at - gap];
                if (((uint64_t)before->item << 16 | (uint16_t)before->window.rect) <=
                    ((uint64_t)next.item << 16 | (uint16_t)next.window.rect))
                    break;
                list->items[at] = *before;
            }
            list->items[at] = next;
        }
}

// Joins the windows onto each cell's details. It also puts the cells in the order of their numbers,
// so that ties in depth do not depend on how a variant walks.
PT_INLINE void pt_merge_details(pt_walk *walk, pt_rect tile) {
    enum { TRIES = 4 };
    pt_draw_list *list = &walk->details;
    sort_details(list);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const pt_draw_item next = list->items[i];
        bool joined = false;
        for (uint32_t j = kept;
             !joined && j-- > 0 && j + TRIES >= kept && list->items[j].item == next.item;)
            joined = join_items(walk, tile, &list->items[j], next.window);
        if (!joined) list->items[kept++] = next;
    }
    list->count = kept;
}
