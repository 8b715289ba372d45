// Strips are sampled whole where they can be, and block by block elsewhere.
#include "engine/raster/pixel_loops.h"

// Without mip maps a shrunken block fits no patch, so each of its pixels gets a patch of its own.
__attribute__((cold, noinline)) static void sample_pixels(pt_batch block, pt_purpose use,
                                                          uint32_t index) {
    const uint32_t corner = block.places[index];
    uint32_t pixels[16] = {0}, places[16], strips[16], count = 0;
    uint64_t masks[16];
    for (uint64_t mask = block.masks[block.strips[index]] & PT_BLOCK_MASK << corner % PT_STRIP;
         mask; mask &= mask - 1, count++) {
        const uint32_t bit = (uint32_t)__builtin_ctzll(mask);
        pixels[count] = corner + (bit % PT_BLOCK | bit / PT_STRIP << 16);
        places[count] = corner;
        masks[count] = UINT64_C(1) << bit;
        strips[count] = count;
    }
    pt_plans plans;
    pt_plan_blocks(block.sampling, filter_for(use), pixels, count, 1, &plans);
    // Without gradients the whole block reads what its one pixel does.
    const pt_sampling level = {.texture = block.sampling->texture, .light = block.sampling->light};
    pt_sample_batch(&(pt_batch){&level, block.frame, &plans, places, strips, masks}, use, PT_BLOCK);
}

PT_INLINE uint32_t batch_size(uint32_t remaining) {
    return remaining < PT_BATCH ? remaining : PT_BATCH;
}

PT_INLINE void sample_blocks(pt_batch shapes, pt_purpose use, const pt_block_list *blocks,
                             pt_plans *plans) {
    for (uint32_t start = 0; start < blocks->count; start += PT_BATCH) {
        shapes.places = &blocks->places[start];
        shapes.strips = &blocks->strips[start];
        pt_plan_blocks(shapes.sampling, filter_for(use), shapes.places,
                       batch_size(blocks->count - start), PT_BLOCK, plans);
        pt_sample_batch(&shapes, use, PT_BLOCK);
        for (uint32_t i = 0; i < plans->refused.count; i++)
            sample_pixels(shapes, use, plans->refused.items[i]);
    }
}

void pt_sample(pt_worker *worker, const pt_sampling *sampling, pt_purpose use) {
    const pt_strips all = worker->canvas.strips;
    const pt_plane frame = worker->canvas.colors;
    pt_plans plans;
    pt_block_list blocks;
    for (uint32_t start = 0; start < all.count; start += PT_BATCH) {
        const pt_strips strips = {&all.places[start], &all.masks[start],
                                  batch_size(all.count - start)};
        const pt_batch shapes = {sampling, &frame, &plans, strips.places, NULL, strips.masks};
        pt_plan_strips(sampling, filter_for(use), strips, &plans, &blocks);
        pt_sample_batch(&shapes, use, PT_STRIP);
        sample_blocks(shapes, use, &blocks, &plans);
    }
}
