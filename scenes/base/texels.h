// Preparing texels, for the generators and the importers.
#pragma once

#include <portaltile.h>

enum { SKY_SQUARES = 6 };

// Gives each transparent texel the colour of a nearest opaque one and keeps its alpha, because
// filtering mixes hidden colours into what is seen. False if out of memory.
bool texels_bleed(uint32_t *texels, uint32_t width, uint32_t height);

// `direction` is not of unit length: its largest coordinate is 1 or -1.
typedef uint32_t sky_color_function(pt_vec3 direction, const void *context);

// Paints the strip of a PT_MATERIAL_SKY, SKY_SQUARES * side by side texels. The caller frees it;
// NULL if out of memory.
uint32_t *texels_paint_sky(uint32_t side, sky_color_function *color, const void *context);
