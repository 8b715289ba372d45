// A closer look at one pixel that differs from the reference picture, or that was repaired.
#pragma once

#include "bench/verify/tracer.h"

typedef enum pixel_verdict { PIXEL_WRONG_POLYGON, PIXEL_WRONG_COLOR, PIXEL_RIGHT } pixel_verdict;

// Of a depth, as a share of it: some dozens of roundings in floats.
#define DEPTH_ERROR 4e-6F

// As the engine wrote it.
typedef struct drawn_pixel {
    uint32_t id, color;
    const float *depth; // NULL if the picture has none. A wrong one counts as a wrong polygon.
} drawn_pixel;

pixel_verdict recheck_pixel(const tracer *with, pt_draw draw, uint32_t x, uint32_t y,
                            drawn_pixel drawn);
