// Textures a polygon's strips.
#pragma once

#include "engine/base/scratch.h"
#include "engine/projection/viewpoint.h"
#include "engine/raster/strips.h"

// A texture across the screen: a pixel reads texel (u / w, v / w) of level 0.
typedef struct pt_sampling {
    const pt_mipmap *texture;
    pt_gradient u, v, w;
    uint16_t light;
    bool mip_mapped;
    bool is_shrunken; // Even where the plane is nearest, so that few strips would fit a patch.
} pt_sampling;

typedef enum pt_sample_mode {
    PT_NEAREST,
    PT_BILINEAR,
    PT_LIGHT_MAP,  // Multiplies what is in the frame.
    PT_GREY_LIGHT, // Keeps each pixel's brightness beside the frame, for the next mode.
    PT_BILINEAR_IN_LIGHT,
    PT_HOLES,              // Takes the transparent pixels out of the masks.
    PT_NEAREST_WITH_HOLES, // Does that, and paints the rest from the same texels.
} pt_sample_mode;

// Bilinear, under a light map that is grey. The light map's sampling holds the surface's light.
#define pt_sample_in_light PT_KERNEL(pt_sample_in_light)
void pt_sample_in_light(pt_strips all, const pt_image *frame, const pt_sampling *texture,
                        const pt_sampling *light_map, pt_scratch *scratch);

#define pt_sample PT_KERNEL(pt_sample)
void pt_sample(pt_strips all, const pt_image *frame, const pt_sampling *sampling,
               pt_sample_mode use);
