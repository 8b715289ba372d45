#include "tests/testing.h"

#include "bench/measure/interleave.h"

#include <string.h>

enum { MOST = 7, MOST_FRAMES = 70, MOST_TURNS = MOST * MOST_FRAMES };

static void everyone_draws_every_frame_once_a_round(void **state) {
    (void)state;
    for (uint32_t contender_count = 1; contender_count <= MOST; contender_count++) {
        for (uint32_t frames = 1; frames <= MOST_FRAMES; frames++) {
            frame_batch batches[MOST_TURNS];
            int drawn[MOST][MOST_FRAMES + FRAMES_PER_BATCH] = {0};
            interleave_batches(5, frames, contender_count, frames, batches);
            for (uint32_t i = 0; i < batches_per_round(contender_count, frames); i++) {
                assert_in_range(batches[i].frame_count, 1, FRAMES_PER_BATCH);
                for (uint32_t k = 0; k < batches[i].frame_count; k++)
                    drawn[batches[i].contender_index][batches[i].first_frame + k]++;
            }
            for (uint32_t contender_index = 0; contender_index < contender_count; contender_index++)
                for (uint32_t frame = 0; frame <= frames; frame++)
                    assert_int_equal(drawn[contender_index][frame], frame < frames);
        }
    }
}

static void positions_and_neighbours_are_balanced(void **state) {
    (void)state;
    for (uint32_t count = 1; count <= MOST; count++) {
        int positions[MOST][MOST] = {0}, follows[MOST][MOST] = {0};
        for (uint32_t step = 2 * count; step < 6 * count; step++) {
            uint32_t order[MOST];
            balanced_order(11, step, count, order);
            for (uint32_t i = 0; i < count; i++) positions[order[i]][i]++;
            for (uint32_t i = 1; i < count; i++) follows[order[i]][order[i - 1]]++;
        }
        for (uint32_t a = 0; a < count; a++) {
            for (uint32_t b = 0; b < count; b++) {
                assert_int_equal(positions[a][b], 4);
                assert_int_equal(follows[a][b], a == b ? 0 : 4);
            }
        }
    }
}

static void no_batch_repeats_the_frames_of_the_one_before(void **state) {
    (void)state;
    for (uint32_t contender_count = 1; contender_count <= MOST; contender_count++) {
        for (uint32_t round = 0; round < 20; round++) {
            frame_batch batches[MOST_TURNS];
            interleave_batches(1, round, contender_count, 64, batches);
            for (uint32_t i = 1; i < batches_per_round(contender_count, 64); i++)
                assert_int_not_equal(batches[i].first_frame, batches[i - 1].first_frame);
        }
    }
}

static void the_seed_alone_decides_the_order(void **state) {
    (void)state;
    frame_batch first[6 * 16], again[6 * 16], other[6 * 16];
    interleave_batches(1, 3, 6, 64, first);
    interleave_batches(1, 3, 6, 64, again);
    interleave_batches(2, 3, 6, 64, other);
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, other, sizeof first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_draws_every_frame_once_a_round),
        cmocka_unit_test(positions_and_neighbours_are_balanced),
        cmocka_unit_test(no_batch_repeats_the_frames_of_the_one_before),
        cmocka_unit_test(the_seed_alone_decides_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
