#include "tests/pictures/canvas.h"

#include "bench/verify/verify.h"
#include "tests/testing.h"

#include <stdlib.h>

enum { MARGIN = 19 }; // Odd, so that rows have every alignment.
static const uint32_t GUARD = 0xa5a5a5a5;

// With a row of padding above and one below.
static size_t padded_count(const pt_target *canvas) {
    return canvas->stride * (canvas->size.height + 2);
}

static uint32_t *guarded_buffer(const pt_target *canvas) {
    uint32_t *buffer = malloc(padded_count(canvas) * sizeof *buffer);
    if (!buffer) abort();
    for (size_t i = 0; i < padded_count(canvas); i++) buffer[i] = GUARD;
    return buffer + canvas->stride;
}

pt_target canvas_create(pt_size size) {
    pt_target canvas = {.size = size, .stride = size.width + MARGIN};
    canvas.pixels = guarded_buffer(&canvas);
    canvas.ids = guarded_buffer(&canvas);
    canvas.depths = (float *)guarded_buffer(&canvas);
    reference_blank(&canvas);
    return canvas;
}

static void release(const pt_target *canvas, uint32_t *picture) {
    uint32_t *buffer = picture - canvas->stride;
    uint32_t damage = 0;
    for (uint32_t row = 0; row < canvas->size.height + 2; row++) {
        const bool is_padding = row == 0 || row > canvas->size.height;
        for (size_t x = is_padding ? 0 : canvas->size.width; x < canvas->stride; x++)
            damage |= buffer[row * canvas->stride + x] ^ GUARD;
    }
    free(buffer);
    assert_int_equal(damage, 0);
}

void canvas_destroy(pt_target *canvas) {
    release(canvas, canvas->pixels);
    release(canvas, canvas->ids);
    release(canvas, (uint32_t *)canvas->depths);
    *canvas = (pt_target){0};
}

uint64_t canvas_differences(const pt_target *canvas, const uint32_t *first,
                            const uint32_t *second) {
    uint64_t count = 0;
    for (uint32_t y = 0; y < canvas->size.height; y++)
        for (uint32_t x = 0; x < canvas->size.width; x++)
            count += first[canvas_at(canvas, x, y)] != second[canvas_at(canvas, x, y)];
    return count;
}

uint64_t canvas_depth_differences(const pt_target *first, const pt_target *second) {
    uint64_t count = 0;
    for (uint32_t y = 0; y < first->size.height; y++)
        for (uint32_t x = 0; x < first->size.width; x++)
            count +=
                first->depths[canvas_at(first, x, y)] != second->depths[canvas_at(first, x, y)];
    return count;
}

uint64_t canvas_count(const pt_target *canvas, uint32_t color) {
    uint64_t count = 0;
    for (uint32_t y = 0; y < canvas->size.height; y++)
        for (uint32_t x = 0; x < canvas->size.width; x++)
            count += canvas->pixels[canvas_at(canvas, x, y)] == color;
    return count;
}

void expect_ok(pt_status status, const pt_error *err) {
    if (status != PT_OK) fail_msg("%s", err->message);
}
