#include "scenes/base/image.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/png.h"

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

// Compiled here, and not linked, so that no file can reach stb's other decoders.
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

// The most pixels that one byte of a file can stand for.
enum { JPEG_MAX_PIXELS_PER_BYTE = 1024, TGA_MAX_PIXELS_PER_BYTE = 64 };
enum { TGA_HEADER_BYTES = 18 };

pt_status image_check_size(uint32_t width, uint32_t height, uint32_t max_side, pt_error *err) {
    if (width <= max_side && height <= max_side) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "the image is %ux%u; the limit is %u a side", width,
                     height, max_side);
}

static pt_status fail_cut_short(pt_error *err, const char *format) {
    return fail_with(err, PT_BAD_ARGUMENT, "damaged %s image: it is cut short", format);
}

// ---- JPEG ----

static bool is_jpeg(const uint8_t *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0;
}

// Many programs write stray bytes, which only give a warning. Missing pixels are an error.
static pt_status check_jpeg_result(tjhandle decoder, int result, pt_error *err) {
    if (result == 0) return PT_OK;
    const bool is_warning = tjGetErrorCode(decoder) == TJERR_WARNING;
    const char *message = tjGetErrorStr2(decoder);
    if (strcasestr(message, "premature end")) return fail_cut_short(err, "JPEG");
    if (is_warning && strstr(message, "extraneous bytes")) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "unreadable JPEG image: %s", message);
}

static pt_status decode_jpeg_with(tjhandle decoder, const uint8_t *bytes, size_t size,
                                  uint32_t max_side, image *out, pt_error *err) {
    int width = 0, height = 0, subsampling, color_space;
    int result =
        tjDecompressHeader3(decoder, bytes, size, &width, &height, &subsampling, &color_space);
    pt_status status = check_jpeg_result(decoder, result, err);
    if (status) return status;
    if (width < 1 || height < 1) return fail_cut_short(err, "JPEG");
    *out = (image){NULL, (uint32_t)width, (uint32_t)height};
    status = image_check_size(out->width, out->height, max_side, err);
    if (status) return status;
    const size_t count = (size_t)out->width * out->height;
    if (count / JPEG_MAX_PIXELS_PER_BYTE > size) return fail_cut_short(err, "JPEG");
    out->pixels = calloc(count, sizeof *out->pixels);
    if (!out->pixels) return fail_no_memory(err);
    // The accurate transform gives the same pixels on every CPU.
    result = tjDecompress2(decoder, bytes, size, (uint8_t *)out->pixels, width, 0, height,
                           TJPF_BGRA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS);
    return check_jpeg_result(decoder, result, err);
}

static pt_status decode_jpeg(const uint8_t *bytes, size_t size, uint32_t max_side, image *out,
                             pt_error *err) {
    tjhandle decoder = tjInitDecompress();
    if (!decoder) return fail_no_memory(err);
    const pt_status status = decode_jpeg_with(decoder, bytes, size, max_side, out, err);
    tjDestroy(decoder);
    return status;
}

// ---- TGA ----

// stb takes a file that ends early for a whole one, so it reads through this, which can tell.
typedef struct tga_source {
    const uint8_t *unread;
    size_t unread_size;
    bool is_overrun;
} tga_source;

static void skip_tga_bytes(void *context, int size) {
    tga_source *source = context;
    const size_t count = (size_t)size < source->unread_size ? (size_t)size : source->unread_size;
    source->is_overrun |= count < (size_t)size;
    source->unread += count;
    source->unread_size -= count;
}

static int read_tga_bytes(void *context, char *out, int size) {
    tga_source *source = context;
    const size_t count = (size_t)size < source->unread_size ? (size_t)size : source->unread_size;
    memset(out + count, 0, (size_t)size - count);
    memcpy(out, source->unread, count);
    skip_tga_bytes(source, size > 0 && count == 0 ? size : (int)count);
    return (int)count;
}

static int is_tga_at_end(void *context) { return ((tga_source *)context)->unread_size == 0; }

// Rows of an uncompressed true-colour or grey image are read whole, and a short one goes unnoticed.
static bool lacks_plain_rows(const uint8_t *header, size_t size, size_t pixel_count) {
    enum { TRUE_COLOR = 2, GREY = 3 };
    const size_t id_bytes = header[0], type = header[2], pixel_bytes = (header[16] + 7U) / 8;
    return size < TGA_HEADER_BYTES + id_bytes +
                      (type == TRUE_COLOR || type == GREY ? pixel_count * pixel_bytes : 0);
}

static pt_status decode_tga(const uint8_t *bytes, size_t size, uint32_t max_side, image *out,
                            pt_error *err) {
    int width, height, channels;
    if (size < TGA_HEADER_BYTES || size > IMAGE_MAX_FILE_BYTES ||
        !stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return fail_with(err, PT_BAD_ARGUMENT, "not a PNG, JPEG or TGA image");
    *out = (image){NULL, (uint32_t)width, (uint32_t)height};
    const pt_status status = image_check_size(out->width, out->height, max_side, err);
    if (status) return status;
    const size_t count = (size_t)out->width * out->height;
    if (count / TGA_MAX_PIXELS_PER_BYTE > size || lacks_plain_rows(bytes, size, count))
        return fail_cut_short(err, "TGA");

    const stbi_io_callbacks callbacks = {read_tga_bytes, skip_tga_bytes, is_tga_at_end};
    tga_source source = {bytes, size, false};
    uint8_t *rgba = stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 4);
    if (!rgba)
        return fail_with(err, PT_BAD_ARGUMENT, "unreadable TGA image: %s", stbi_failure_reason());
    for (uint8_t *pixel = rgba; pixel < rgba + 4 * count; pixel += 4) {
        const uint8_t red = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = red;
    }
    out->pixels = (uint32_t *)rgba;
    return source.is_overrun ? fail_cut_short(err, "TGA") : PT_OK;
}

// ---- Any format ----

bool image_has_signature(const uint8_t *bytes, size_t size) {
    return image_is_png(bytes, size) || is_jpeg(bytes, size);
}

pt_status image_decode(const uint8_t *bytes, size_t size, uint32_t max_side, image *out,
                       pt_error *err) {
    if (image_is_png(bytes, size)) return image_decode_png(bytes, size, max_side, out, err);
    *out = (image){0};
    const pt_status status = is_jpeg(bytes, size) ? decode_jpeg(bytes, size, max_side, out, err)
                                                  : decode_tga(bytes, size, max_side, out, err);
    if (status) {
        free(out->pixels);
        *out = (image){0};
    }
    return status;
}

pt_status image_read(const char *path, uint32_t max_side, image *out, pt_error *err) {
    *out = (image){0};
    file_contents file;
    pt_status status = file_read(path, IMAGE_MAX_FILE_BYTES, &file, err);
    if (status) return status;
    status = image_decode(file.bytes, file.size, max_side, out, err);
    free(file.bytes);
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}
