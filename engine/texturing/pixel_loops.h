// Samples the pixels of shapes that have been planned.
#pragma once

#include "engine/texturing/block_queue.h"

PT_INLINE bool has_holes(pt_sample_mode use) {
    return use == PT_HOLES || use == PT_NEAREST_WITH_HOLES;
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
} pt_batch;

#define pt_sample_batch PT_KERNEL(pt_sample_batch)
void pt_sample_batch(const pt_batch *shapes, pt_sample_mode use, pt_shape shape);

// For the blocks that the plans have refused, in a mode that has no holes and no light in the frame.
#define pt_sample_single_pixels PT_KERNEL(pt_sample_single_pixels)
void pt_sample_single_pixels(const pt_batch *blocks, pt_sample_mode use);

#define pt_sample_mixed_blocks PT_KERNEL(pt_sample_mixed_blocks)
void pt_sample_mixed_blocks(const pt_block_queue *queue, const pt_plans *plans);
