// Samples the pixels of shapes that have been planned.
#pragma once

#include "engine/texturing/block_queue.h"

PT_INLINE bool has_holes(pt_sample_mode use) {
    return use == PT_HOLES || use == PT_NEAREST_WITH_HOLES;
}

PT_INLINE bool has_grey_light(pt_sample_mode use) {
    return use == PT_GREY_LIGHT || use == PT_BILINEAR_IN_LIGHT;
}

PT_INLINE pt_filter filter_for(pt_sample_mode use) {
    return use == PT_NEAREST || has_holes(use) ? PT_ONE_TEXEL : PT_FOUR_TEXELS;
}

// Up to PT_BATCH shapes of one size.
typedef struct pt_batch {
    const pt_sampling *sampling;
    const pt_image *frame;
    const pt_plans *plans;
    const uint32_t *places;
    const uint32_t *strips; // Of blocks: which of `masks` each is part of.
    uint64_t *masks;
    uint32_t *light; // For the modes with grey light: PT_STRIP_PIXELS for each of `masks`.
} pt_batch;

// Where the grey light of a shape of strip number `strip` is kept.
PT_INLINE pt_pixels light_pixels(const pt_batch *batch, uint32_t strip, uint32_t place,
                                 pt_shape shape) {
    const uint32_t column = shape == PT_BLOCK ? place % PT_STRIP : 0;
    return (pt_pixels){batch->light + strip * PT_STRIP_PIXELS + column, PT_STRIP, UINT64_MAX,
                       shape};
}

#define pt_sample_batch PT_KERNEL(pt_sample_batch)
void pt_sample_batch(const pt_batch *shapes, pt_sample_mode use, pt_shape shape);

// For the blocks that the plans have refused, in any mode that textures without mip maps use.
#define pt_sample_single_pixels PT_KERNEL(pt_sample_single_pixels)
void pt_sample_single_pixels(const pt_batch *blocks, pt_sample_mode use);

#define pt_sample_mixed_blocks PT_KERNEL(pt_sample_mixed_blocks)
void pt_sample_mixed_blocks(const pt_block_queue *queue, const pt_plans *plans);
