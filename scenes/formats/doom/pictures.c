#include "scenes/formats/doom/pictures.h"

#include "scenes/base/failure.h"

#include <stdlib.h>
#include <string.h>

enum { PATCH_HEADER_SIZE = 8, END_OF_COLUMN = 255, FLAT_SIDE = 64 };

pt_status picture_decoder_create(const wad_lump *playpal, picture_decoder *out, pt_error *err) {
    if (playpal->size < 3 * 256)
        return fail_with(err, PT_BAD_ARGUMENT, "PLAYPAL is truncated: it has %zu of 768 bytes",
                         playpal->size);
    for (size_t i = 0; i < 256; i++) {
        const uint8_t *rgb = playpal->bytes + 3 * i;
        out->palette[i] = 0xff000000 | (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
    }
    out->texels_left = PICTURES_MAX_TEXELS;
    return PT_OK;
}

static pt_status spend(picture_decoder *decoder, uint64_t texels, pt_error *err) {
    if (texels > decoder->texels_left)
        return fail_with(err, PT_BAD_ARGUMENT, "the map's images have over %d texels",
                         PICTURES_MAX_TEXELS);
    decoder->texels_left -= texels;
    return PT_OK;
}

pt_status picture_create(picture_decoder *decoder, pt_size size, picture *out, pt_error *err) {
    *out = (picture){.image = {NULL, size.width, size.height},
                     .top_offset = (int32_t)size.height,
                     .scale = {1, 1}};
    if (!size.width || !size.height || size.width > PT_MAX_TEXTURE_SIDE ||
        size.height > PT_MAX_TEXTURE_SIDE)
        return fail_with(err, PT_BAD_ARGUMENT, "%ux%u texels; each side must be 1 to %d",
                         size.width, size.height, PT_MAX_TEXTURE_SIDE);
    const size_t count = (size_t)size.width * size.height;
    const pt_status status = spend(decoder, count, err);
    if (status) return status;
    out->image.pixels = calloc(count, sizeof(uint32_t));
    return out->image.pixels ? PT_OK : fail_no_memory(err);
}

static pt_status discard_on_failure(picture *decoded, pt_status status) {
    if (status) {
        free(decoded->image.pixels);
        decoded->image.pixels = NULL;
    }
    return status;
}

pt_status picture_decode_image(picture_decoder *decoder, const wad_lump *lump, picture *out,
                               pt_error *err) {
    *out = (picture){.scale = {1, 1}};
    const pt_status status =
        image_decode(lump->bytes, lump->size, PT_MAX_TEXTURE_SIDE, &out->image, err);
    if (status) return status;
    // Doom's editors keep a PNG's offsets in a chunk of two big-endian integers.
    const uint8_t *chunk = memmem(lump->bytes, lump->size - 8, "\0\0\0\10grAb", 8);
    out->top_offset = chunk ? (int16_t)(chunk[14] << 8 | chunk[15]) : (int32_t)out->image.height;
    const uint64_t work = (uint64_t)out->image.width * out->image.height + lump->size;
    return discard_on_failure(out, spend(decoder, work, err));
}

// A column is a list of posts: the first row, a length, a spare byte, texels and a spare byte.
static pt_status decode_column(picture_decoder *decoder, const wad_lump *lump, uint32_t x,
                               image *out, pt_error *err) {
    const size_t start = wad_u32(lump->bytes + PATCH_HEADER_SIZE + 4 * (size_t)x);
    int64_t top = -1;
    size_t at = start;
    while (at + 1 < lump->size && lump->bytes[at] != END_OF_COLUMN) {
        const uint8_t *post = lump->bytes + at;
        at += 4U + post[1];
        if (at > lump->size) break;
        // In a tall patch, a row that is not below the last post's counts from that one.
        top = post[0] <= top ? top + post[0] : post[0];
        for (int64_t i = 0; i < post[1] && top + i < out->height; i++)
            out->pixels[(top + i) * out->width + x] = decoder->palette[post[3 + i]];
    }
    if (at >= lump->size || lump->bytes[at] != END_OF_COLUMN)
        return fail_with(err, PT_BAD_ARGUMENT, "truncated: column %u runs past the lump's end", x);
    return spend(decoder, at - start, err);
}

pt_status picture_decode_patch(picture_decoder *decoder, const wad_lump *lump, picture *out,
                               pt_error *err) {
    *out = (picture){0};
    if (lump->size < PATCH_HEADER_SIZE ||
        lump->size < PATCH_HEADER_SIZE + 4 * (size_t)wad_u16(lump->bytes))
        return fail_with(err, PT_BAD_ARGUMENT, "truncated, or not a Doom patch, a PNG or a JPEG");
    const pt_size size = {wad_u16(lump->bytes), wad_u16(lump->bytes + 2)};
    pt_status status = picture_create(decoder, size, out, err);
    out->top_offset = wad_i16(lump->bytes + 6);
    for (uint32_t x = 0; !status && x < size.width; x++)
        status = decode_column(decoder, lump, x, &out->image, err);
    return discard_on_failure(out, status);
}

pt_status picture_decode_flat(picture_decoder *decoder, const wad_lump *lump, picture *out,
                              pt_error *err) {
    *out = (picture){0};
    static const char *const other_formats[] = {"DDS ", "RIFF", "qoif", "GIF8"};
    for (size_t i = 0; i < sizeof other_formats / sizeof *other_formats && lump->size > 4; i++)
        if (memcmp(lump->bytes, other_formats[i], 4) == 0)
            return fail_with(err, PT_BAD_ARGUMENT, "not a raw flat, a PNG or a JPEG");
    // A flat has no header. It is a square, and Heretic's and Hexen's can have spare rows.
    uint32_t side = 1;
    while (4 * (size_t)side * side <= lump->size) side *= 2;
    if (side < FLAT_SIDE && (size_t)side * side != lump->size)
        return fail_with(err, PT_BAD_ARGUMENT, "truncated: a flat of %zu bytes", lump->size);
    const pt_status status = picture_create(decoder, (pt_size){side, side}, out, err);
    for (size_t i = 0; out->image.pixels && i < (size_t)side * side; i++)
        out->image.pixels[i] = decoder->palette[lump->bytes[i]];
    return status;
}

void picture_paste(image *canvas, const image *patch, int32_t left, int32_t top) {
    for (int64_t y = top < 0 ? -top : 0; y < patch->height && top + y < canvas->height; y++)
        for (int64_t x = left < 0 ? -left : 0; x < patch->width && left + x < canvas->width; x++) {
            const uint32_t texel = patch->pixels[y * patch->width + x];
            if (texel_is_opaque(texel))
                canvas->pixels[(top + y) * canvas->width + left + x] = texel;
        }
}
