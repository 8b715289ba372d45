// Joins the windows of walls that are parts of one surface, so that it is set up once and its
// strips are not filled in pieces. The picture stays the same, since the parts share their look.
#pragma once

#include "engine/raster/strips.h"

// Where two spans of a row meet or one is empty, this is their union.
PT_INLINE vu joined_spans(vu a, vu b) {
    return merge_bits(0xffff, (vu)select_i(a < b, (vi)a, (vi)b), (vu)max_i((vi)a, (vi)b));
}

// Gives a wall spans of its own for all the rows of the tile.
PT_INLINE void widen_to_tile(pt_walk *walk, pt_rect tile, pt_draw_item *wall) {
    const int32_t first_row = top_of(tile), rows = bottom_of(tile) - first_row;
    const pt_window old = wall->window;
    pt_span *spans = pt_tile_memory(&walk->scratch, (size_t)rows * sizeof *spans);
    for (int32_t y = 0; y < rows; y += PT_LANES) store_u(spans + y, splat_u(PT_NO_SPAN));
    for (int32_t y = top_of(old.rect) & -PT_LANES; y < bottom_of(old.rect); y += PT_LANES)
        store_u(spans + (y - first_row), load_u(spans_at(old, y)));
    wall->window.spans = spans + (group_of(top_of(old.rect)) - first_row);
    wall->kind = PT_ITEM_MERGED;
}

// False if some row would have a gap or an overlap.
PT_INLINE bool join_window(pt_walk *walk, pt_rect tile, pt_draw_item *wall, pt_window part) {
    if (wall->kind != PT_ITEM_MERGED) widen_to_tile(walk, tile, wall);
    pt_span *rows = (pt_span *)spans_at(wall->window, top_of(tile));
    const int32_t top = top_of(part.rect) & -PT_LANES, bottom = bottom_of(part.rect);
    pt_tile_spans before;
    vu gaps = {0};
    for (int32_t y = top; y < bottom; y += PT_LANES) {
        pt_span *row = rows + (y - top_of(tile));
        const vu own = load_u(row), added = load_u(spans_at(part, y)),
                 joined = joined_spans(own, added);
        const vu inner_ends = own ^ added ^ joined;
        gaps |= inner_ends ^ inner_ends >> 16;
        store_u(&before.rows[y - top], own);
        store_u(row, joined);
    }
    if (less_bits_i(splat_i(0), (vi)(gaps & 0xffff))) {
        for (int32_t y = top; y < bottom; y += PT_LANES)
            store_u(rows + (y - top_of(tile)), load_u(&before.rows[y - top]));
        return false;
    }
    const pt_rect rect = rect_around(wall->window.rect, part.rect);
    wall->window = (pt_window){rows + (group_of(top_of(rect)) - top_of(tile)), rect};
    return true;
}

// Shortens `walls`, whose items become looks.
PT_INLINE void pt_merge_walls(pt_walk *walk, pt_rect tile, pt_draw_list *walls) {
    enum { SLOT_BITS = 7 };
    uint32_t latest[1 << SLOT_BITS] = {0}, kept = 0;
    for (uint32_t i = 0; i < walls->count; i++) {
        pt_draw_item wall = walls->items[i];
        wall.item = walk->world->faces[wall.item].merged_surface;
        uint32_t *slot = &latest[wall.item * 0x9e3779b1 >> (32 - SLOT_BITS)];
        pt_draw_item *earlier = &walls->items[*slot];
        if (*slot < kept && earlier->item == wall.item && earlier->viewpoint == wall.viewpoint &&
            wall.kind == PT_ITEM_PLAIN && join_window(walk, tile, earlier, wall.window))
            continue;
        __builtin_prefetch(&walk->world->surfaces[wall.item]);
        __builtin_prefetch(&walk->world->surfaces[wall.item].texturing.v);
        *slot = kept;
        walls->items[kept++] = wall;
    }
    walls->count = kept;
}
