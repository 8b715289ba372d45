// Textures a polygon's strips.
#pragma once

#include "engine/projection/viewpoint.h"
#include "engine/raster/strips.h"

// A texture across the screen: a pixel reads texel (u / w, v / w) of level 0.
typedef struct pt_sampling {
    const pt_mipmap *texture;
    pt_gradient u, v, w;
    uint16_t light;
    bool mip_mapped;
} pt_sampling;

typedef enum pt_sample_mode {
    PT_NEAREST,
    PT_BILINEAR,
    PT_LIGHT_MAP,          // Multiplies what is in the frame.
    PT_HOLES,              // Takes the transparent pixels out of the masks.
    PT_NEAREST_WITH_HOLES, // Does that, and paints the rest from the same texels.
} pt_sample_mode;

#define pt_sample PT_KERNEL(pt_sample)
void pt_sample(pt_strips all, const pt_image *frame, const pt_sampling *sampling,
               pt_sample_mode use);
