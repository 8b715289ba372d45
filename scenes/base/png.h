// PNG images as 0xAARRGGBB pixels, top row first.
#pragma once

#include "scenes/base/image.h"

bool image_is_png(const uint8_t *bytes, size_t size);

// Takes every colour type and depth, and ignores gamma and colour profiles. Refuses a side over
// `max_side` before it allocates. The caller frees out->pixels, which is NULL on failure.
pt_status image_decode_png(const uint8_t *bytes, size_t size, uint32_t max_side, image *out,
                           pt_error *err);

// Favours speed over size, and leaves out alpha if every pixel is opaque. `stride` is in pixels;
// 0 is the width. The caller frees *bytes.
pt_status image_encode_png(const uint32_t *pixels, pt_size size, size_t stride, uint8_t **bytes,
                           size_t *byte_count, pt_error *err);
// The same to disk, atomically. Messages start with the path.
pt_status image_write_png(const char *path, const uint32_t *pixels, pt_size size, size_t stride,
                          pt_error *err);
