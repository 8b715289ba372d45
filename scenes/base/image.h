// Decodes PNG, JPEG and TGA images to 0xAARRGGBB pixels, top row first. Safe to call from threads.
#pragma once

#include <portaltile.h>

enum { IMAGE_MAX_FILE_BYTES = 1 << 30 };

typedef struct image {
    uint32_t *pixels; // No padding.
    uint32_t width, height;
} image;

// Whether the bytes start as a PNG or a JPEG image does. TGA has no such mark.
bool image_has_signature(const uint8_t *bytes, size_t size);

// The bytes decide the format. Refuses a side over `max_side`, and a size that the bytes cannot
// fill, before it allocates. The caller frees out->pixels, which is NULL on failure.
pt_status image_decode(const uint8_t *bytes, size_t size, uint32_t max_side, image *out,
                       pt_error *err);
// The same from disk. Messages start with the path.
pt_status image_read(const char *path, uint32_t max_side, image *out, pt_error *err);

// For the decoders.
pt_status image_check_size(uint32_t width, uint32_t height, uint32_t max_side, pt_error *err);
