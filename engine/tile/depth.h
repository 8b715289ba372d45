// Depth tests on the canvas's list of strips.
#pragma once

#include "engine/raster/strips.h"

typedef struct pt_depth_plane {
    pt_steps steps;
    pt_gradient gradient;
    float least_step, greatest_step;
} pt_depth_plane;

PT_INLINE void set_depth_plane(pt_depth_plane *plane, pt_gradient nearness) {
    plane->gradient = nearness;
    set_steps(&plane->steps, nearness, PT_STRIP);
    // Rounding keeps order, so these bound the very floats that the pixels get.
    const float across = nearness.x * (PT_STRIP - 1), down = nearness.y * (PT_STRIP_HEIGHT - 1);
    plane->least_step = (across < 0 ? across : 0) + (down < 0 ? down : 0);
    plane->greatest_step = (across > 0 ? across : 0) + (down > 0 ? down : 0);
}

PT_INLINE float nearness_of_corner(const pt_depth_plane *plane, uint32_t place) {
    const pt_gradient *g = &plane->gradient;
    return g->x * (float)place_x(place) + (g->y * (float)place_y(place) + g->origin);
}

PT_INLINE vf nearness_at(const pt_depth_plane *plane, uint32_t place, int k) {
    return nearness_of_corner(plane, place) + plane->steps.parts[k];
}

// Keeps the pixels that lie beyond the mirror or teleport that their view comes through.
PT_INLINE void pt_cut_at_entrance(pt_strips *strips, const pt_depth_plane *plane,
                                  const pt_viewpoint *viewpoint) {
    pt_depth_plane entrance;
    set_depth_plane(&entrance, viewpoint->entrance);
    for (uint32_t i = 0; i < strips->count; i++) {
        uint64_t beyond = 0;
        PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++)
            beyond |= (uint64_t)less_bits_f(nearness_at(plane, strips->places[i], k),
                                            nearness_at(&entrance, strips->places[i], k))
                      << k * PT_LANES;
        strips->masks[i] &= beyond;
    }
}

PT_INLINE void pt_cut_to_stencil(pt_tile *canvas) {
    for (uint32_t i = 0; i < canvas->strips.count; i++)
        canvas->strips.masks[i] &= canvas->stencil[strip_at(canvas, canvas->strips.places[i])];
}

PT_INLINE float *nearness_of_strip(const pt_tile *canvas, uint32_t strip) {
    return &canvas->nearness[(size_t)strip * PT_STRIP_PIXELS];
}

PT_INLINE void store_depths(const pt_tile *canvas, uint32_t strip, const pt_depth_plane *plane,
                            uint32_t place, uint64_t mask) {
    const pt_pixels pixels = {(uint32_t *)nearness_of_strip(canvas, strip), PT_STRIP, mask,
                              PT_STRIP};
    PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++)
        store_pixels(&pixels, k, (vu)nearness_at(plane, place, k));
}

// Of the known pixels of a strip, those at which the plane is nearer.
PT_INLINE uint64_t nearer_pixels(const pt_tile *canvas, uint32_t strip, const pt_depth_plane *plane,
                                 uint32_t place) {
    const float *stored = nearness_of_strip(canvas, strip);
    pt_owed_depths *owed = &canvas->owed[strip];
    if (owed->mask) {
        pt_depth_plane first;
        set_depth_plane(&first, owed->nearness);
        store_depths(canvas, strip, &first, place, owed->mask);
        owed->mask = 0;
    }
    uint64_t nearer = 0;
    PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++)
        nearer |= (uint64_t)less_bits_f(load_f(stored + k * PT_LANES), nearness_at(plane, place, k))
                  << k * PT_LANES;
    return nearer;
}

// Lists the window's pixels at which the plane is nearer than what is known there. Most strips lie
// behind all that they meet, and their bounds show that without a look at any pixel.
PT_INLINE void pt_list_nearer(pt_tile *shared, pt_window window, const pt_depth_plane *plane) {
    const pt_tile canvas = *shared;
    const pt_gradient g = plane->gradient;
    const float greatest_step = plane->greatest_step;
    static const uint64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    pt_strips list = {canvas.strips.places, canvas.strips.masks, 0};
    for (pt_band band = before_first_band(window); next_band(window, &band);) {
        const float at_left = g.y * (float)band.y + g.origin;
        for (uint32_t strip = strip_at(&canvas, place_of(band)); band.x < band.end;
             band.x += PT_STRIPS_AT_ONCE * PT_STRIP, strip += PT_STRIPS_AT_ONCE) {
            const vu places = places_along(band);
            const vf nearest = g.x * to_float((vi)(places & 0xffff)) + at_left + greatest_step;
            vu64 masks = strip_masks(band.rows, band.x);
            vu64 hidden = masks & load_u64(&canvas.known[strip]);
            for (uint32_t doubts =
                     nonzero_bits(hidden) & less_bits_f(load_f(&canvas.farthest[strip]), nearest);
                 doubts; doubts &= doubts - 1) {
                const uint32_t lane = (uint32_t)__builtin_ctz(doubts);
                hidden &= ~(
                    (vu64)(load_u64(numbers) == lane) &
                    nearer_pixels(&canvas, strip + lane, plane, place_of(band) + lane * PT_STRIP));
            }
            append_filled(&list, places, masks & ~hidden);
        }
    }
    shared->strips.count = list.count;
}

PT_INLINE void pt_write_depth(const pt_tile *shared, const pt_depth_plane *plane) {
    const pt_tile canvas = *shared;
    const pt_depth_plane own = *plane;
    for (uint32_t i = 0; i < canvas.strips.count; i++) {
        const uint32_t place = canvas.strips.places[i], strip = strip_at(&canvas, place);
        const uint64_t mask = canvas.strips.masks[i], known = canvas.known[strip];
        const float farthest = nearness_of_corner(&own, place) + own.least_step;
        if (known) {
            store_depths(&canvas, strip, &own, place, mask);
            canvas.owed[strip].mask &= ~mask;
            canvas.farthest[strip] =
                farthest < canvas.farthest[strip] ? farthest : canvas.farthest[strip];
        } else {
            canvas.owed[strip] = (pt_owed_depths){own.gradient, mask};
            canvas.farthest[strip] = farthest;
        }
        canvas.known[strip] = known | mask;
    }
}
