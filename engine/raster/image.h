// Where pixels go, and lists of the pixels to fill.
#pragma once

#include "engine/base/geometry.h"

// A strip is 16x4 pixels, aligned to the screen. Its place is x | y << 16, and its mask has 16 bits
// a row.
typedef struct pt_strips {
    uint32_t *places;
    uint64_t *masks;
    uint32_t count;
} pt_strips;

// Lists are written and read a whole vector at a time, so each has this much room past its end.
enum { PT_LIST_SLACK = 32 };

PT_INLINE uint32_t place_x(uint32_t place) { return place & 0xffff; }
PT_INLINE uint32_t place_y(uint32_t place) { return place >> 16; }

PT_INLINE pt_strips pt_some_strips(pt_strips all, uint32_t first, uint32_t end) {
    return (pt_strips){all.places + first, all.masks + first, end - first};
}

PT_INLINE uint64_t pt_count_pixels(pt_strips strips) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < strips.count; i++)
        count += (uint64_t)__builtin_popcountll(strips.masks[i]);
    return count;
}

// A tile's colours, ids or depths. Kernels take a copy, which their stores cannot change.
typedef struct pt_image {
    uint32_t *pixels; // At `origin`; NULL if the frame does not want them.
    size_t stride;
    uint32_t origin;
    // Filling a strip fetches the one this many rows below, unless its place is from `fetch_end`
    // on: the next tile may be in another core's cache, and is left there.
    uint32_t fetch_rows, fetch_end;
} pt_image;

// For lists that go through the tile this many rows at a time.
PT_INLINE pt_image pt_fetching(pt_image image, uint32_t rows, int32_t tile_bottom) {
    image.fetch_rows = rows;
    image.fetch_end = (uint32_t)greater_int(((tile_bottom + 3) & -4) - (int32_t)rows, 0) << 16;
    return image;
}
