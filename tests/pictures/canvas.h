// A target with padded rows, whose padding shows a write outside the picture.
#pragma once

#include "scenes/model/scene.h"

pt_target canvas_create(pt_size size);  // Blank, as reference_blank leaves it.
void canvas_destroy(pt_target *canvas); // Fails the test if the padding was written to.

static inline size_t canvas_at(const pt_target *canvas, uint32_t x, uint32_t y) {
    return y * canvas->stride + x;
}

// `first` and `second` are laid out like the canvas.
uint64_t canvas_differences(const pt_target *canvas, const uint32_t *first, const uint32_t *second);
uint64_t canvas_depth_differences(const pt_target *first, const pt_target *second);
uint64_t canvas_count(const pt_target *canvas, uint32_t color);

// Fails the test with the message in `err` unless `status` is PT_OK.
void expect_ok(pt_status status, const pt_error *err);
