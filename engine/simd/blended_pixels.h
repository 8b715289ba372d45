// Loads and stores of shapes for instruction sets without fast masked stores. The including
// header gives load_block_rows and store_block_rows, which move PT_LANES / 4 rows of four pixels.
#pragma once

PT_INLINE uint32_t *first_pixel_of(const pt_pixels *pixels, int k) {
    const size_t index = (size_t)k * PT_LANES;
    return pixels->corner + index / pixels->shape * pixels->stride + index % pixels->shape;
}

PT_INLINE vu load_pixels(const pt_pixels *pixels, int k) {
    const uint32_t *first = first_pixel_of(pixels, k);
    return pixels->shape == PT_STRIP ? load_u(first) : load_block_rows(first, pixels->stride);
}

PT_INLINE void store_pixels(const pt_pixels *pixels, int k, vu value) {
    if (pixels->shape == PT_BLOCK || pixels->mask != UINT64_MAX) {
        const int index = k * PT_LANES,
                  bit = index / (int)pixels->shape * 16 + index % (int)pixels->shape;
        const vi along =
            lane_numbers() / (int)pixels->shape * 16 + lane_numbers() % (int)pixels->shape;
        value = where_word_bits((uint32_t)(pixels->mask >> (bit & 32)), along + bit % 32, value,
                                load_pixels(pixels, k));
    }
    if (pixels->shape == PT_STRIP)
        store_u(first_pixel_of(pixels, k), value);
    else
        store_block_rows(first_pixel_of(pixels, k), pixels->stride, value);
}

PT_INLINE vu load_patch_part(const uint32_t *corner, ptrdiff_t pitch, int columns, int k) {
    const uint32_t *first = corner + k * PT_LANES / columns * pitch + k * PT_LANES % columns;
    return columns < PT_LANES ? load_block_rows(first, (size_t)pitch) : load_u(first);
}
