// Strips are sampled whole where they can be, and block by block elsewhere.
#include "engine/texturing/block_queue.h"
#include "engine/texturing/pixel_loops.h"

// Most of a sprite seen from near is all hole or all solid, which its patch shows. Takes the strips
// that this settles off the list.
PT_INLINE void settle_by_patch(const pt_batch *strips, pt_sample_mode use, pt_shape_list *list) {
    const uint32_t *texels = strips->sampling->texture->texels, count = list->count;
    const int columns = patch_columns(PT_TINY), size = patch_size(PT_TINY);
    const uint32_t all = (1U << size) - 1;
    uint32_t kept = 0;
    for (uint32_t j = 0; j < count; j++) {
        const uint32_t i = list->items[j], *corner = texels + strips->plans->patch[i];
        uint32_t opaque = 0;
        PT_UNROLLED_FOR (int k = 0; k < size / PT_LANES; k++)
            opaque |= opaque_lanes(load_patch_part(corner, PT_PITCH, columns, k)) << k * PT_LANES;
        strips->masks[i] &= -(uint64_t)(opaque != 0);
        list->items[kept] = i;
        kept += (opaque != 0) & ((opaque != all) | (use != PT_HOLES));
    }
    list->count = kept;
}

PT_INLINE bool lists_any(const pt_plans *plans) {
    uint32_t any = 0;
    PT_UNROLLED_FOR (int kind = 0; kind < PT_PATCH_KINDS; kind++) any |= plans->lists[kind].count;
    return any;
}

PT_INLINE uint32_t batch_size(uint32_t remaining) {
    return remaining < PT_BATCH ? remaining : PT_BATCH;
}

PT_INLINE void sample_blocks(pt_batch shapes, pt_sample_mode use, const pt_block_list *blocks,
                             pt_plans *plans) {
    for (uint32_t start = 0; start < blocks->count; start += PT_BATCH) {
        shapes.places = &blocks->places[start];
        shapes.strips = &blocks->strips[start];
        pt_plan_blocks(shapes.sampling, filter_for(use), shapes.places,
                       batch_size(blocks->count - start), plans);
        pt_sample_batch(&shapes, use, PT_BLOCK);
        if (plans->refused.count) pt_sample_single_pixels(&shapes, use);
    }
}

// Too few to be worth a batch of their own. They get the same colours either way.
enum { FEW_BLOCKS = 48, FEW_STRIPS = 24 };

PT_INLINE void queue_blocks(pt_block_queue *queue, const pt_batch *from,
                            const pt_block_list *blocks) {
    if (queue->count + blocks->count > PT_BATCH) pt_flush_blocks(queue);
    const uint32_t polygon = queue_polygon(queue, from->sampling), first = queue->count;
    const uint32_t count = blocks->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = blocks->places[i];
        const uint64_t mask = from->masks[blocks->strips[i]] >> place % PT_STRIP & PT_BLOCK_MASK;
        queue->places[first + i] = place;
        queue->covers[first + i] = (uint32_t)(mask | mask >> 24);
        queue->polygons.owners[first + i] = polygon;
    }
    queue->count += count;
}

// `shapes` has a sampling, a frame and any light.
static void sample_strips(pt_strips all, pt_batch shapes, pt_sample_mode use,
                          pt_block_queue *queue) {
    const pt_sampling *sampling = shapes.sampling;
    pt_plans plans;
    pt_block_list blocks;
    shapes.plans = &plans;
    for (uint32_t start = 0; start < all.count; start += PT_BATCH) {
        const pt_strips strips = {&all.places[start], &all.masks[start],
                                  batch_size(all.count - start)};
        shapes.places = strips.places;
        shapes.masks = strips.masks;
        if (sampling->is_shrunken) {
            pt_split_strips(strips, &blocks);
        } else {
            pt_plan_strips(sampling, filter_for(use), strips, &plans, &blocks);
            if (has_holes(use)) settle_by_patch(&shapes, use, &plans.lists[PT_TINY]);
            if (lists_any(&plans)) pt_sample_batch(&shapes, use, PT_STRIP);
        }
        if (queue && blocks.count && blocks.count < FEW_BLOCKS)
            queue_blocks(queue, &shapes, &blocks);
        else
            sample_blocks(shapes, use, &blocks, &plans);
    }
}

void pt_sample(pt_strips all, const pt_image *frame, const pt_sampling *sampling,
               pt_sample_mode use) {
    sample_strips(all, (pt_batch){.sampling = sampling, .frame = frame}, use, NULL);
}

void pt_sample_or_queue(pt_strips all, const pt_image *frame, const pt_sampling *sampling,
                        pt_block_queue *queue) {
    if (sampling->is_shrunken && all.count < FEW_STRIPS)
        pt_queue_strips(queue, sampling, all, 0, all.count);
    else
        sample_strips(all, (pt_batch){.sampling = sampling, .frame = frame}, queue->use, queue);
}

// A batch at a time, so that its light stays in the cache.
void pt_sample_in_light(pt_strips all, const pt_image *frame, const pt_sampling *texture,
                        const pt_sampling *light_map, pt_scratch *scratch) {
    uint32_t *light = pt_needed(
        scratch, pt_arena_peek(&scratch->tile, sizeof(uint32_t[PT_BATCH][PT_STRIP_PIXELS])));
    for (uint32_t start = 0; start < all.count; start += PT_BATCH) {
        const pt_strips some = pt_some_strips(all, start, start + batch_size(all.count - start));
        sample_strips(some, (pt_batch){light_map, frame, .light = light}, PT_GREY_LIGHT, NULL);
        sample_strips(some, (pt_batch){texture, frame, .light = light}, PT_BILINEAR_IN_LIGHT, NULL);
    }
}

void pt_flush_blocks(pt_block_queue *queue) {
    if (!queue->count) return;
    pt_plans plans;
    // The planner reads whole vectors.
    store_u(&queue->polygons.owners[queue->count], splat_u(queue->polygon_count - 1));
    pt_plan_mixed_blocks(&queue->polygons, filter_for(queue->use), queue->places, queue->count,
                         &plans);
    pt_sample_mixed_blocks(queue, &plans);
    queue->count = queue->polygon_count = 0;
}
