// Finds the pixels of a tile that rounding left to no wall, or to two.
#pragma once

#include "engine/raster/strips.h"
#include "engine/traversal/repair.h"

PT_INLINE vu hash_of(vu place) {
    const vu product = place * 0x9e3779b1;
    return product ^ product >> 15;
}

// Where one span ends and the next begins, their terms cancel. So windows that share out a tile
// exactly add up to the tile's own sum, and others miss it in all but one case in 2^32.
PT_INLINE vu border_hash_of(pt_window window) {
    vu sum = {0};
    for (int32_t y = top_of(window.rect) & -PT_LANES; y < bottom_of(window.rect); y += PT_LANES) {
        const vu spans = load_u(spans_at(window, y)), row = (vu)(lane_numbers() + y) << 16;
        sum += hash_of(row | spans >> 16) - hash_of(row | (spans & 0xffff));
    }
    return sum;
}

PT_INLINE bool pt_walls_tile_exactly(const pt_draw_list *walls, pt_window tile) {
    vu sum = -border_hash_of(tile);
    for (uint32_t i = 0; i < walls->count; i++) sum += border_hash_of(walls->items[i].window);
    return !less_bits_i(sum != 0, splat_i(0));
}

// Sets `missing` to the pixels that are not in exactly one of the walls.
static inline void pt_find_gaps_and_overlaps(pt_tile *canvas, const pt_draw_list *walls,
                                             uint64_t *missing) {
    uint64_t *doubled = canvas->stencil;
    memset(missing, 0xff, canvas->strip_count * sizeof *missing);
    memset(doubled, 0, canvas->strip_count * sizeof *doubled);
    for (uint32_t i = 0; i < walls->count; i++) {
        pt_list_strips(walls->items[i].window, &canvas->strips);
        for (uint32_t j = 0; j < canvas->strips.count; j++) {
            const uint32_t strip = strip_at(canvas, canvas->strips.places[j]);
            doubled[strip] |= canvas->strips.masks[j] & ~missing[strip];
            missing[strip] &= ~canvas->strips.masks[j];
        }
    }
    for (uint32_t i = 0; i < canvas->strip_count; i++) missing[i] |= doubled[i];
}

// Replaces the walk's records with a ray's for each pixel whose bit in `masks` differs from
// `sound`.
static inline void pt_repair_pixels(pt_worker *worker, const pt_pass *first_pass,
                                    const uint64_t *masks, uint64_t sound) {
    const pt_tile *canvas = &worker->canvas;
    worker->walk.walls.count = worker->walk.clusters.count = worker->walk.openings.count = 0;
    for (uint32_t i = 0; i < canvas->strip_count; i++)
        for (uint64_t mask = masks[i] ^ sound; mask; mask &= mask - 1) {
            const int32_t bit = __builtin_ctzll(mask);
            const int32_t x =
                left_of(canvas->rect) + (int32_t)(i % canvas->columns) * 16 + bit % 16;
            const int32_t y = top_of(canvas->rect) + (int32_t)(i / canvas->columns) * 4 + bit / 16;
            if (worker->view.overlay == PT_OVERLAY_REPAIRS)
                canvas->layers[i * 64 + (uint32_t)bit] = 1;
            if (x < right_of(canvas->rect) && y < bottom_of(canvas->rect))
                pt_repair_pixel(&worker->walk, first_pass, x, y);
        }
}
