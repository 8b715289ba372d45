// Textures blocks of many polygons together. A few alone would fill few lanes of the planner, and
// setting up the pixel loops for them would cost more than their pixels.
#pragma once

#include "engine/texturing/patches.h"

typedef struct pt_block_queue {
    pt_sample_mode use;
    pt_image frame;
    pt_strips source; // For PT_HOLES: the list that the polygons' strips are in.
    uint32_t count, polygon_count;
    uint32_t places[PT_BATCH + PT_LANES], strips[PT_BATCH + PT_LANES];
    uint32_t covers[PT_BATCH + PT_LANES]; // Masks, with rows 2 and 3 a byte above rows 0 and 1.
    pt_block_polygons polygons;
} pt_block_queue;

// `use` is PT_NEAREST, PT_BILINEAR or PT_HOLES.
PT_INLINE void pt_start_blocks(pt_block_queue *queue, pt_sample_mode use, pt_image frame,
                               pt_strips source) {
    queue->use = use;
    queue->frame = frame;
    queue->source = source;
    queue->count = queue->polygon_count = 0;
}

#define pt_flush_blocks PT_KERNEL(pt_flush_blocks)
void pt_flush_blocks(pt_block_queue *queue);

PT_INLINE uint32_t queue_polygon(pt_block_queue *queue, const pt_sampling *sampling) {
    pt_block_polygons *to = &queue->polygons;
    const uint32_t index = queue->polygon_count++;
    const pt_gradient gradients[] = {sampling->u, sampling->v, sampling->w};
    PT_UNROLLED_FOR (int i = 0; i < 3; i++) {
        to->gradients[i].x[index] = gradients[i].x;
        to->gradients[i].y[index] = gradients[i].y;
        to->gradients[i].origin[index] = gradients[i].origin;
    }
    to->sides[0][index] = (float)sampling->texture->width;
    to->sides[1][index] = (float)sampling->texture->height;
    to->textures[index] = sampling->texture;
    to->lights[index] = light_words_of(sampling->light);
    return index;
}

// The polygon's strips are those of `all` from `first` up to `end`.
PT_INLINE void pt_queue_strips(pt_block_queue *queue, const pt_sampling *sampling, pt_strips all,
                               uint32_t first, uint32_t end) {
    const vi strip = lane_numbers() / 4;
    const vu columns = (vu)(lane_numbers() % 4 * PT_BLOCK);
    while (first < end) {
        if (queue->count > PT_BATCH - PT_LANES) pt_flush_blocks(queue);
        const uint32_t polygon = queue_polygon(queue, sampling);
        uint32_t count = queue->count;
        for (; first < end && count <= PT_BATCH - PT_LANES; first += PT_LANES / 4) {
            const uint64_t *masks = &all.masks[first];
            const vu covers = (look_up_few(masks, 2 * strip) >> columns & 0x000f000f) |
                              (look_up_few(masks, 2 * strip + 1) >> columns & 0x000f000f) << 8;
            const uint32_t filled = less_bits_i(splat_i(0), (vi)covers) &
                                    less_bits_i(strip, splat_i((int32_t)(end - first)));
            store_chosen(&queue->places[count], filled,
                         look_up_few(&all.places[first], strip) + columns);
            store_chosen(&queue->covers[count], filled, covers);
            if (queue->use == PT_HOLES)
                store_chosen(&queue->strips[count], filled, (vu)strip + first);
            store_u(&queue->polygons.owners[count], splat_u(polygon));
            count += (uint32_t)__builtin_popcount(filled);
        }
        queue->polygon_count -= count == queue->count;
        queue->count = count;
    }
}

// As pt_sample with mip maps, in the queue's mode, but may leave some pixels to the queue.
#define pt_sample_or_queue PT_KERNEL(pt_sample_or_queue)
void pt_sample_or_queue(pt_strips all, const pt_image *frame, const pt_sampling *sampling,
                        pt_block_queue *queue);
