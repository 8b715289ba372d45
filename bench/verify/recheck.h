// A closer look at one pixel that differs from the reference picture, or that was repaired.
#pragma once

#include "bench/verify/tracer.h"

typedef enum pixel_verdict { PIXEL_WRONG_POLYGON, PIXEL_WRONG_COLOR, PIXEL_RIGHT } pixel_verdict;

// `id` and `color` are as the engine wrote them.
pixel_verdict recheck_pixel(const tracer *with, pt_draw draw, uint32_t x, uint32_t y, uint32_t id,
                            uint32_t color);
