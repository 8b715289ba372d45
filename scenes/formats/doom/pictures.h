// Decodes the image formats of WADs. The caller frees the pixels, which are NULL on failure.
#pragma once

#include "scenes/base/image.h"
#include "scenes/formats/doom/point.h"
#include "scenes/formats/doom/wad.h"

typedef struct picture_decoder {
    uint32_t palette[256];
    // Lumps can share their bytes, so a small file could otherwise ask for any amount of work.
    uint64_t texels_left;
} picture_decoder;

enum { PICTURES_MAX_TEXELS = 1 << 28 }; // Decoded for one map.

typedef struct picture {
    image image;
    int32_t top_offset;       // How far a sprite's top is over its thing's feet.
    map_point scale;          // Texels to a unit of the map.
    bool pans_in_world_units; // Otherwise a wall's offsets are in texels.
} picture;

pt_status picture_decoder_create(const wad_lump *playpal, picture_decoder *out, pt_error *err);

// Transparent all over.
pt_status picture_create(picture_decoder *decoder, pt_size size, picture *out, pt_error *err);

// PNG, JPEG or TGA.
pt_status picture_decode_image(picture_decoder *decoder, const wad_lump *lump, picture *out,
                               pt_error *err);
pt_status picture_decode_patch(picture_decoder *decoder, const wad_lump *lump, picture *out,
                               pt_error *err);
pt_status picture_decode_flat(picture_decoder *decoder, const wad_lump *lump, picture *out,
                              pt_error *err);

// Copies the opaque texels that land on `canvas`.
void picture_paste(image *canvas, const image *patch, int32_t left, int32_t top);

static inline bool texel_is_opaque(uint32_t texel) { return texel >> 31; }
