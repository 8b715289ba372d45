#include "engine/tile/overlay.h"

#define BLUE UINT32_C(0xff2060ff)
#define GREEN UINT32_C(0xff20e040)
#define MAGENTA UINT32_C(0xffff00ff)
#define YELLOW UINT32_C(0xffffe020)
#define RED UINT32_C(0xffff2020)

enum { HANDED_TO_DRAW = 1, ENTERED = 2 }; // Bits of the marks for portals.

static uint8_t *mark_at(const pt_worker *worker, int32_t x, int32_t y) {
    const pt_rect tile = worker->tile.rect;
    return &worker->tile.overlay_marks[(size_t)(y - top_of(tile)) * worker->view.tile.width +
                                       (size_t)(x - left_of(tile))];
}

void pt_mark_pixels(const pt_worker *worker, pt_strips strips) {
    for (uint32_t i = 0; i < strips.count; i++)
        for (uint64_t mask = strips.masks[i]; mask; mask &= mask - 1) {
            const int32_t bit = __builtin_ctzll(mask);
            uint8_t *count = mark_at(worker, (int32_t)place_x(strips.places[i]) + bit % 16,
                                     (int32_t)place_y(strips.places[i]) + bit / 16);
            if (*count < UINT8_MAX) ++*count;
        }
}

// A portal may go on past the tile, so the pixels out there count as its own.
static bool goes_on_at(pt_window portal, pt_rect tile, int32_t x, int32_t y) {
    if (x < left_of(tile) || x >= right_of(tile) || y < top_of(tile) || y >= bottom_of(tile))
        return true;
    if (y < top_of(portal.rect) || y >= bottom_of(portal.rect)) return false;
    const pt_span span = *spans_at(portal, y);
    return x >= first_of(span) && x < end_of(span);
}

static void mark_outline(const pt_worker *worker, pt_window portal, uint8_t mark) {
    const pt_rect tile = worker->tile.rect;
    for (int32_t y = top_of(portal.rect); y < bottom_of(portal.rect); y++) {
        const pt_span span = *spans_at(portal, y);
        for (int32_t x = first_of(span); x < end_of(span); x++)
            if (!goes_on_at(portal, tile, x - 1, y) || !goes_on_at(portal, tile, x + 1, y) ||
                !goes_on_at(portal, tile, x, y - 1) || !goes_on_at(portal, tile, x, y + 1))
                *mark_at(worker, x, y) |= mark;
    }
}

void pt_mark_portals(const pt_worker *worker) {
    const pt_draw_list *portals = &worker->walk.portals;
    for (uint32_t i = 0; i < portals->count; i++)
        mark_outline(worker, portals->items[i].window,
                     portals->items[i].kind == PT_ITEM_HANDED_TO_DRAW ? HANDED_TO_DRAW : ENTERED);
}

static uint32_t halfway(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f); }

static uint32_t overlaid(const pt_worker *worker, int32_t x, int32_t y, uint32_t color) {
    static const uint32_t by_layers[] = {BLUE, BLUE, GREEN, YELLOW, YELLOW, RED};
    static const uint32_t by_worker[] = {BLUE,       RED,        GREEN,      YELLOW,
                                         0xffe040e0, 0xff20e0e0, 0xffff9020, 0xffffffff};
    const pt_rect tile = worker->tile.rect;
    const uint8_t mark = *mark_at(worker, x, y);
    const uint32_t tint = by_layers[lesser_int(mark, 5)];
    switch (worker->view.overlay) {
    case PT_OVERLAY_PORTALS: return mark & ENTERED ? GREEN : mark ? RED : color;
    case PT_OVERLAY_OVERDRAW: return halfway(halfway(color, tint), tint);
    case PT_OVERLAY_TILES: return x == left_of(tile) || y == top_of(tile) ? YELLOW : color;
    case PT_OVERLAY_THREADS: return halfway(color, by_worker[worker->index % 8]);
    case PT_OVERLAY_REPAIRS: return mark ? MAGENTA : color;
    default: return color;
    }
}

void pt_draw_overlay(const pt_worker *worker) {
    const pt_rect tile = worker->tile.rect;
    const pt_target *target = &worker->view.target;
    for (int32_t y = top_of(tile); y < bottom_of(tile); y++)
        for (int32_t x = left_of(tile); x < right_of(tile); x++) {
            uint32_t *pixel = &target->pixels[(size_t)y * target->stride + (size_t)x];
            *pixel = overlaid(worker, x, y, *pixel);
        }
}
