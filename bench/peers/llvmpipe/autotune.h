// Finds the fastest way to drive llvmpipe through a job, among those that give the right picture.
#pragma once

#include "bench/peers/llvmpipe/framebuffer.h"

typedef struct gl_setup {
    draw_order order;
    depth_format format;
} gl_setup;

pt_status autotune(framebuffer *target, visible_set *visible, gl_setup *chosen, pt_error *err);
