// Lists of strips: from a window, and to the frame.
#pragma once

#include "engine/projection/window.h"
#include "engine/raster/image.h"
#include "engine/simd/simd.h"

// Four rows of a window. It runs from its leftmost span to its rightmost, so a mask may be empty.
typedef struct pt_band {
    const pt_span *rows;
    int32_t y, x, end;
} pt_band;

enum { PT_STRIPS_AT_ONCE = PT_DOUBLE_LANES };

PT_INLINE pt_band before_first_band(pt_window window) {
    const int32_t y = top_of(window.rect) & -PT_STRIP_HEIGHT;
    return (pt_band){.y = y - PT_STRIP_HEIGHT};
}

PT_INLINE bool next_band(pt_window window, pt_band *band) {
    if ((band->y += PT_STRIP_HEIGHT) >= bottom_of(window.rect)) return false;
    const pt_span *rows = band->rows = spans_at(window, band->y);
    band->x = lesser_int(lesser_int(first_of(rows[0]), first_of(rows[1])),
                         lesser_int(first_of(rows[2]), first_of(rows[3]))) &
              -PT_STRIP;
    band->end = greater_int(greater_int(end_of(rows[0]), end_of(rows[1])),
                            greater_int(end_of(rows[2]), end_of(rows[3])));
    return true;
}

PT_INLINE uint32_t place_of(pt_band band) { return (uint32_t)(band.x | band.y << 16); }
PT_INLINE vu places_along(pt_band band) { return (vu)lane_numbers() * PT_STRIP + place_of(band); }

PT_INLINE void pt_list_strips(pt_window window, pt_strips *out) {
    uint32_t *const places = out->places, count = 0;
    uint64_t *const masks = out->masks;
    for (pt_band band = before_first_band(window); next_band(window, &band);) {
        const uint32_t end = count + (uint32_t)greater_int(band.end - band.x + 15, 0) / PT_STRIP;
        do {
            store_u64(&masks[count], strip_masks(band.rows, band.x));
            store_u(&places[count], places_along(band));
            count += PT_STRIPS_AT_ONCE;
            band.x += PT_STRIPS_AT_ONCE * PT_STRIP;
        } while (count < end);
        count = end;
    }
    out->count = count;
}

PT_INLINE pt_pixels pixels_at(const pt_image *image, uint32_t place, uint64_t mask,
                              pt_shape shape) {
    place -= image->origin;
    return (pt_pixels){image->pixels + place_y(place) * image->stride + place_x(place),
                       image->stride, mask, shape};
}

PT_INLINE void fetch_strip(const pt_image *image, uint32_t place) {
    const uint32_t *corner = pixels_at(image, place, 0, PT_STRIP).corner;
    PT_UNROLLED_FOR (size_t row = 0; row < PT_STRIP_HEIGHT; row++)
        __builtin_prefetch(corner + row * image->stride);
}

// Fetches rows of a strip below, so that its stores will not wait for memory.
PT_INLINE void fetch_below(const pt_image *image, const uint32_t *corner, uint32_t place,
                           size_t first_row, size_t rows) {
    const uint32_t *below =
        corner + (place < image->fetch_end ? image->fetch_rows : 0) * image->stride;
    PT_UNROLLED_FOR (size_t row = 0; row < rows; row++)
        __builtin_prefetch(below + (first_row + row) * image->stride);
}

PT_INLINE void fill_strip(const pt_image *image, const pt_pixels *pixels, uint32_t place,
                          uint32_t value) {
    fetch_below(image, pixels->corner, place, 0, PT_STRIP_HEIGHT);
    PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++) store_pixels(pixels, k, splat_u(value));
}

PT_INLINE void pt_fill_strips(pt_strips list, pt_image image, uint32_t value) {
    for (uint32_t i = 0; i < list.count; i++) {
        const pt_pixels pixels = pixels_at(&image, list.places[i], list.masks[i], PT_STRIP);
        fill_strip(&image, &pixels, list.places[i], value);
    }
}

// Without a list, the masks are worked out while the stores wait for the cache.
PT_INLINE void pt_fill_window(pt_window window, pt_image image, uint32_t value) {
    for (pt_band band = before_first_band(window); next_band(window, &band);) {
        if (band.x >= band.end) continue;
        pt_pixels pixels = pixels_at(&image, place_of(band), 0, PT_STRIP);
        pt_span rows[PT_STRIP_HEIGHT];
        memcpy(rows, band.rows, sizeof rows);
        for (; band.x < band.end; band.x += PT_STRIP, pixels.corner += PT_STRIP) {
            pixels.mask = strip_masks(rows, band.x)[0];
            fill_strip(&image, &pixels, (uint32_t)band.y << 16, value);
        }
    }
}
