// The order in which contenders draw short batches of frames within a round.
#pragma once

#include <stdint.h>

enum { FRAMES_PER_BATCH = 4, MAX_INTERLEAVED = 1024 };

typedef struct frame_batch {
    uint32_t contender_index;
    uint32_t first_frame, frame_count;
} frame_batch;

// Fills `order` with 0 to count - 1. In each 2 * count steps, everyone has every position equally
// often and follows everyone else equally often.
void balanced_order(uint64_t seed, uint64_t step, uint32_t count, uint32_t *order);

uint32_t batches_per_round(uint32_t contender_count, uint32_t frame_count);

// Every contender gets every frame once. They start at places spread over the path, so that none
// finds the caches warmed by the batch before.
void interleave_batches(uint64_t seed, uint32_t round, uint32_t contender_count,
                        uint32_t frame_count, frame_batch *batches);
