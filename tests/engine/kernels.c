// The vector kernels of one instruction set, against plain arithmetic.
#include "tests/engine/kernels.h"

#include "engine/raster/color.h"
#include "engine/raster/strips.h"
#include "tests/testing.h"

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(*state >> 32);
}

static vu random_vector(uint64_t *state) {
    uint32_t lanes[PT_LANES];
    for (int i = 0; i < PT_LANES; i++) lanes[i] = next_random(state);
    return load_u(lanes);
}

static uint32_t channel(uint32_t color, int index) { return color >> 8 * index & 0xff; }

static void light_scales_each_channel(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t brightness = 1; brightness <= 256; brightness++) {
        const pt_light light = light_of((uint16_t)(brightness * 128));
        const vu colors = random_vector(&seed), luxels = random_vector(&seed);
        const vu darker = lit(colors, &light), mapped = modulated(colors, luxels);
        for (int lane = 0; lane < PT_LANES; lane++) {
            for (int c = 0; c < 3; c++) {
                const uint32_t product = channel(colors[lane], c) * channel(luxels[lane], c) / 128;
                assert_int_equal(channel(darker[lane], c),
                                 channel(colors[lane], c) * brightness / 256);
                assert_int_equal(channel(mapped[lane], c), product < 255 ? product : 255);
            }
            assert_int_equal(channel(darker[lane] & mapped[lane], 3), 255);
        }
    }
}

static void blending_rounds_the_weighted_sum(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (uint32_t brightness = 0; brightness <= 258; brightness++) {
        const pt_light light = light_of((uint16_t)(brightness * 127));
        vu corners[4];
        for (int i = 0; i < 4; i++) corners[i] = random_vector(&seed);
        const vu u = random_vector(&seed), v = random_vector(&seed) & 0x7fff;
        const vu result = blended(paired(corners[0], corners[1]), paired(corners[2], corners[3]), u,
                                  low_half_twice(v), &light);
        for (int lane = 0; lane < PT_LANES; lane++)
            for (int c = 0; c < 3; c++) {
                const double x = (u[lane] & 0x7f) / 127.0, y = v[lane] / 32768.0;
                double sum = 0;
                for (int i = 0; i < 4; i++)
                    sum += channel(corners[i][lane], c) * (i & 1 ? x : 1 - x) * (i & 2 ? y : 1 - y);
                assert_true(fabs(channel(result[lane], c) - sum * brightness * 127 / 32768) < 0.51);
            }
    }
}

static void strips_hold_exactly_the_pixels_of_their_window(void **state) {
    (void)state;
    enum { WIDTH = 304, TOP = 32, ROWS = 16 };
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        pt_span spans[ROWS];
        for (int y = 0; y < ROWS; y++) {
            const int32_t a = (int32_t)(next_random(&seed) % (WIDTH + 1)),
                          b = (int32_t)(next_random(&seed) % (WIDTH + 1));
            spans[y] = a < b ? pt_span_of(a, b) : PT_NO_SPAN;
        }
        uint32_t places[128];
        uint64_t masks[128];
        pt_strips strips = {places, masks, 0};
        pt_list_strips((pt_window){spans, pt_rect_of(0, TOP, WIDTH, TOP + ROWS)}, &strips);
        uint8_t hits[ROWS][WIDTH] = {{0}};
        for (uint32_t i = 0; i < strips.count; i++)
            for (uint32_t bit = 0; bit < 64; bit++)
                hits[place_y(places[i]) - TOP + bit / 16][place_x(places[i]) + bit % 16] +=
                    masks[i] >> bit & 1;
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_int_equal(hits[y][x], x >= first_of(spans[y]) && x < end_of(spans[y]));
    }
}

static void chosen_lanes_are_packed_in_order(void **state) {
    (void)state;
    for (uint32_t lanes = 0; lanes < 1U << PT_LANES; lanes++) {
        uint32_t packed[PT_LANES + 1], count = 0;
        store_chosen(packed, lanes, (vu)lane_numbers() + 100);
        for (uint32_t lane = 0; lane < PT_LANES; lane++)
            if (lanes >> lane & 1) assert_int_equal(packed[count++], lane + 100);
    }
}

int run_kernel_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_scales_each_channel),
        cmocka_unit_test(blending_rounds_the_weighted_sum),
        cmocka_unit_test(strips_hold_exactly_the_pixels_of_their_window),
        cmocka_unit_test(chosen_lanes_are_packed_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
