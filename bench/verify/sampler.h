// The colours that the engine is specified to draw, in plain doubles.
#pragma once

#include "bench/geometry/mips.h"
#include "bench/verify/projection.h"

// A colour whose top byte says how far the engine's integer arithmetic may be from each channel.
typedef uint32_t expected_color;

static inline uint32_t color_distance(uint32_t a, uint32_t b) {
    uint32_t distance = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t first = a >> shift & 0xff, second = b >> shift & 0xff;
        const uint32_t apart = first > second ? first - second : second - first;
        distance = apart > distance ? apart : distance;
    }
    return distance;
}

static inline bool color_matches(uint32_t color, expected_color expected) {
    return (color >> 24 == 0xff) & (color_distance(color, expected) <= expected >> 24);
}

// One surface in one block.
typedef struct sampler {
    const mip_chain *textures;
    const pinhole *viewer;
    const projection *seen;
    screen_point block;
    pt_shading shading;
    int level_shift; // Added to the mip level, to mimic other renderers.
} sampler;

// These take and return sets of a block's pixels, a bit for each.
uint32_t sample_opaque_pixels(const sampler *from, uint32_t pixels);
void sample_colors(const sampler *from, uint32_t pixels, expected_color out[BLOCK_PIXELS]);

// The engine's coordinates are floats, so next to the boundary of a texel or a mip level either
// side is right. These two look at every such reading of a pixel.
typedef enum opacity { OPACITY_HOLE = 1, OPACITY_SOLID = 2, OPACITY_EITHER = 3 } opacity;
opacity sample_opacity(const sampler *from, screen_point pixel);
bool sample_allows_color(const sampler *from, screen_point pixel, uint32_t color);

// How far floats may move a function of the screen, in pixels.
double float_drift(const pinhole *viewer);
