#include "scenes/base/png.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGNATURE_BYTES = 8,
    MAX_DEFLATE_RATIO = 1032, // The most that one byte of a zlib stream can stand for.
};

// libpng fails by longjmp, so all that must outlive a failure is kept here, outside the function
// that calls setjmp.
typedef struct codec {
    png_structp png;
    png_infop info;
    const uint8_t *unread;
    size_t unread_size;
    pt_status status;
    pt_error *err;
} codec;

static void on_error(png_structp png, png_const_charp message) {
    codec *state = png_get_error_ptr(png);
    if (strcasestr(message, "memory"))
        state->status = fail_no_memory(state->err);
    else
        state->status = fail_with(state->err, PT_BAD_ARGUMENT, "damaged PNG image: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

bool image_is_png(const uint8_t *bytes, size_t size) {
    return size >= SIGNATURE_BYTES && png_sig_cmp(bytes, 0, SIGNATURE_BYTES) == 0;
}

// ---- Decoding ----

static void take_bytes(png_structp png, png_bytep out, size_t size) {
    codec *state = png_get_io_ptr(png);
    if (size > state->unread_size) png_error(png, "it is cut short");
    memcpy(out, state->unread, size);
    state->unread += size;
    state->unread_size -= size;
}

static pt_status decode(codec *state, uint32_t max_side, image *out) {
    png_structp png = state->png;
    if (setjmp(png_jmpbuf(png))) return state->status;
    png_set_read_fn(png, state, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // All ancillary but tRNS.
    png_read_info(png, state->info);
    const uint32_t width = png_get_image_width(png, state->info);
    const uint32_t height = png_get_image_height(png, state->info);
    if (image_check_size(width, height, max_side, state->err)) return PT_BAD_ARGUMENT;
    if (png_get_rowbytes(png, state->info) * height / MAX_DEFLATE_RATIO > state->unread_size)
        png_error(png, "it is cut short");

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_bgr(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, state->info);
    *out = (image){calloc((size_t)width * height, sizeof(uint32_t)), width, height};
    if (!out->pixels) return fail_no_memory(state->err);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, (png_bytep)(out->pixels + y * width), NULL);
    png_read_end(png, NULL);
    return PT_OK;
}

pt_status image_decode_png(const uint8_t *bytes, size_t size, uint32_t max_side, image *out,
                           pt_error *err) {
    *out = (image){0};
    if (!image_is_png(bytes, size)) return fail_with(err, PT_BAD_ARGUMENT, "not a PNG image");
    codec state = {.unread = bytes, .unread_size = size, .err = err};
    state.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    state.info = png_create_info_struct(state.png);
    const pt_status status = state.info ? decode(&state, max_side, out) : fail_no_memory(err);
    png_destroy_read_struct(&state.png, &state.info, NULL);
    if (status) {
        free(out->pixels);
        *out = (image){0};
    }
    return status;
}

// ---- Encoding ----

typedef struct picture {
    const uint32_t *pixels;
    pt_size size;
    size_t stride;
} picture;

static bool is_opaque(const picture *source) {
    uint32_t common = UINT32_MAX;
    for (size_t y = 0; y < source->size.height; y++)
        for (size_t x = 0; x < source->size.width; x++)
            common &= source->pixels[y * source->stride + x];
    return common >> 24 == 0xff;
}

// The owner of the stream checks it for errors when it closes it.
static void put_bytes(png_structp png, png_bytep bytes, size_t size) {
    (void)fwrite(bytes, 1, size, png_get_io_ptr(png));
}

static pt_status encode(codec *state, const picture *source, FILE *stream) {
    png_structp png = state->png;
    if (setjmp(png_jmpbuf(png))) return state->status;
    const bool has_alpha = !is_opaque(source);
    png_set_write_fn(png, stream, put_bytes, NULL);
    png_set_IHDR(png, state->info, source->size.width, source->size.height, 8,
                 has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(png, state->info);
    png_set_bgr(png);
    if (!has_alpha) png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < source->size.height; y++)
        png_write_row(png, (png_const_bytep)(source->pixels + y * source->stride));
    png_write_end(png, NULL);
    return PT_OK;
}

static pt_status encode_to_stream(picture source, FILE *stream, pt_error *err) {
    if (!source.stride) source.stride = source.size.width;
    codec state = {.err = err};
    state.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    state.info = png_create_info_struct(state.png);
    const pt_status status = state.info ? encode(&state, &source, stream) : fail_no_memory(err);
    png_destroy_write_struct(&state.png, &state.info);
    return status;
}

pt_status image_encode_png(const uint32_t *pixels, pt_size size, size_t stride, uint8_t **bytes,
                           size_t *byte_count, pt_error *err) {
    *bytes = NULL;
    char *buffer = NULL;
    FILE *stream = open_memstream(&buffer, byte_count);
    if (!stream) return fail_no_memory(err);
    pt_status status = encode_to_stream((picture){pixels, size, stride}, stream, err);
    if (ferror(stream)) status = fail_no_memory(err);
    if (fclose(stream) || !buffer) status = fail_no_memory(err);
    if (status)
        free(buffer);
    else
        *bytes = (uint8_t *)buffer;
    return status;
}

pt_status image_write_png(const char *path, const uint32_t *pixels, pt_size size, size_t stride,
                          pt_error *err) {
    file_writer writer;
    pt_status status = file_writer_open(&writer, path, err);
    if (status) return status;
    status = encode_to_stream((picture){pixels, size, stride}, writer.stream, err);
    if (!status) return file_writer_commit(&writer, err);
    file_writer_abandon(&writer);
    return fail_at(err, status, "%s", path);
}
