#include "engine/tile/overlay.h"

#define BLUE UINT32_C(0xff2060ff)
#define GREEN UINT32_C(0xff20e040)
#define YELLOW UINT32_C(0xffffe020)
#define MAGENTA UINT32_C(0xffff00ff)
#define RED UINT32_C(0xffff2020)

void pt_add_layer(pt_tile *canvas) {
    for (uint32_t i = 0; i < canvas->strips.count; i++) {
        uint8_t *layers = &canvas->layers[strip_at(canvas, canvas->strips.places[i]) * 64];
        for (uint64_t mask = canvas->strips.masks[i]; mask; mask &= mask - 1) {
            uint8_t *count = &layers[__builtin_ctzll(mask)];
            if (*count < UINT8_MAX) ++*count;
        }
    }
}

static uint32_t *pixel_at(const pt_worker *worker, int32_t x, int32_t y) {
    return &worker->view.target.pixels[(size_t)y * worker->view.target.stride + (size_t)x];
}

static uint32_t halfway(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f); }

static uint32_t overlaid(const pt_worker *worker, int32_t x, int32_t y, uint32_t color) {
    static const uint32_t by_layers[] = {BLUE, BLUE, GREEN, YELLOW, YELLOW, RED};
    static const uint32_t by_worker[] = {BLUE,       RED,        GREEN,      YELLOW,
                                         0xffe040e0, 0xff20e0e0, 0xffff9020, 0xffffffff};
    const pt_tile *canvas = &worker->canvas;
    if (worker->view.overlay == PT_OVERLAY_THREADS)
        return halfway(color, by_worker[worker->index % 8]);
    if (worker->view.overlay == PT_OVERLAY_TILES)
        return x == left_of(canvas->rect) || y == top_of(canvas->rect) ? YELLOW : color;
    const size_t strip = strip_at(canvas, (uint32_t)(x | y << 16));
    const uint8_t layers = canvas->layers[strip * 64 + (size_t)(y % 4 * 16 + x % 16)];
    if (worker->view.overlay == PT_OVERLAY_REPAIRS) return layers ? MAGENTA : color;
    const uint32_t tint = by_layers[lesser_int(layers, 5)];
    return halfway(halfway(color, tint), tint);
}

// A portal may go on past the tile, so the pixels out there count as its own.
static bool goes_on_at(pt_window portal, pt_rect tile, int32_t x, int32_t y) {
    if (x < left_of(tile) || x >= right_of(tile) || y < top_of(tile) || y >= bottom_of(tile))
        return true;
    if (y < top_of(portal.rect) || y >= bottom_of(portal.rect)) return false;
    const pt_span span = *spans_at(portal, y);
    return x >= first_of(span) && x < end_of(span);
}

static void outline(const pt_worker *worker, pt_window portal, uint32_t color) {
    const pt_rect tile = worker->canvas.rect;
    for (int32_t y = top_of(portal.rect); y < bottom_of(portal.rect); y++) {
        const pt_span span = *spans_at(portal, y);
        for (int32_t x = first_of(span); x < end_of(span); x++)
            if (!goes_on_at(portal, tile, x - 1, y) || !goes_on_at(portal, tile, x + 1, y) ||
                !goes_on_at(portal, tile, x, y - 1) || !goes_on_at(portal, tile, x, y + 1))
                *pixel_at(worker, x, y) = color;
    }
}

static void outline_portals(const pt_worker *worker, pt_draw_kind kind, uint32_t color) {
    const pt_draw_list *portals = &worker->walk.portals;
    for (uint32_t i = 0; i < portals->count; i++)
        if (portals->items[i].kind == kind) outline(worker, portals->items[i].window, color);
}

void pt_draw_overlay(pt_worker *worker) {
    if (worker->view.overlay == PT_OVERLAY_PORTALS) {
        outline_portals(worker, PT_ITEM_HANDED_TO_DRAW, RED);
        outline_portals(worker, PT_ITEM_PLAIN, GREEN);
        return;
    }
    const pt_rect tile = worker->canvas.rect;
    for (int32_t y = top_of(tile); y < bottom_of(tile); y++)
        for (int32_t x = left_of(tile); x < right_of(tile); x++)
            *pixel_at(worker, x, y) = overlaid(worker, x, y, *pixel_at(worker, x, y));
}
