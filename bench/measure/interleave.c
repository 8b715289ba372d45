#include "bench/measure/interleave.h"

#include "scenes/base/random.h"

#include <assert.h>

static void shuffled_indices(uint64_t seed, uint64_t draw, uint32_t count, uint32_t *indices) {
    assert(count > 0 && count <= MAX_INTERLEAVED);
    random_source source = random_seeded(random_mix(seed) + draw);
    for (uint32_t i = 0; i < count; i++) indices[i] = i;
    random_shuffle(&source, indices, count, sizeof *indices);
}

// A Williams design: the rotations of 0, 1, n - 1, 2, n - 2, ..., each followed by its reverse.
void balanced_order(uint64_t seed, uint64_t step, uint32_t count, uint32_t *order) {
    uint32_t labels[MAX_INTERLEAVED];
    shuffled_indices(seed, step / 2 / count, count, labels);
    const uint32_t rotation = (uint32_t)(step / 2 % count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t zigzag = i % 2 ? (i + 1) / 2 : count - i / 2;
        order[step % 2 ? count - 1 - i : i] = labels[(rotation + zigzag) % count];
    }
}

uint32_t batches_per_round(uint32_t contender_count, uint32_t frame_count) {
    return contender_count * ((frame_count + FRAMES_PER_BATCH - 1) / FRAMES_PER_BATCH);
}

void interleave_batches(uint64_t seed, uint32_t round, uint32_t contender_count,
                        uint32_t frame_count, frame_batch *batches) {
    const uint32_t steps = batches_per_round(1, frame_count);
    uint32_t places[MAX_INTERLEAVED], order[MAX_INTERLEAVED];
    shuffled_indices(~seed, round, contender_count, places);
    for (uint32_t step = 0; step < steps; step++) {
        balanced_order(seed, (uint64_t)round * steps + step, contender_count, order);
        for (uint32_t i = 0; i < contender_count; i++) {
            const uint64_t start = (uint64_t)places[order[i]] * steps / contender_count;
            const uint32_t first = (uint32_t)((start + step) % steps) * FRAMES_PER_BATCH;
            const uint32_t left = frame_count - first;
            *batches++ =
                (frame_batch){order[i], first, left < FRAMES_PER_BATCH ? left : FRAMES_PER_BATCH};
        }
    }
}
