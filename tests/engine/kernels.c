// The vector kernels of one instruction set, against plain arithmetic.
#include "tests/engine/kernels.h"

#include "engine/projection/spans.h"
#include "engine/raster/color.h"
#include "engine/raster/strips.h"
#include "tests/testing.h"

#include <fenv.h>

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
        const pt_texel_pairs one = paired(corners[0], corners[1]),
                             other = paired(corners[2], corners[3]);
        const vu16 across = pair_weights(u), down = low_half_twice(v);
        const vu16 blue_red = blended(one.blue_red, other.blue_red, across, down),
                   green = blended(one.green_alpha, other.green_alpha, across, down);
        const vu result = (vu)(multiply_rounded_i16(blue_red, light.after_blending) |
                               multiply_rounded_i16(green, light.after_blending) << 8);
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

static void a_pick_finds_each_texel_and_wraps_its_index(void **state) {
    (void)state;
    vu parts[PT_PATCH_VECTORS];
    for (int k = 0; k < PT_PATCH_VECTORS; k++)
        parts[k] = (vu)lane_numbers() + (uint32_t)(1000 + k * PT_LANES);
    for (int size = 16; size <= 128; size *= 2)
        for (int32_t first = -200; first < 200; first++) {
            const vi index = lane_numbers() * 7 + first;
            const vu texels = pick(parts, size, index);
            for (int lane = 0; lane < PT_LANES; lane++)
                assert_int_equal(texels[lane], 1000 + (index[lane] & (size - 1)));
        }
}

static void a_product_is_floored_before_it_is_rounded(void **state) {
    (void)state;
    // As a float, the first product would be a whole number.
    static const struct {
        float a, b, origin;
        uint32_t expected;
    } cases[] = {{3 + 3 * 0x1p-22F, 1 - 0x1p-22F, 1, 1},
                 {-0x1p-60F, 1, -4, 3},
                 {2.5F, 4, 10, 0},
                 {0x1p21F, 0x1p15F, 0x1p36F - 0x1p18F, 1 << 18}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        // Volatile, so that the arithmetic stays between the changes of rounding.
        volatile float a = cases[i].a;
        volatile uint32_t origin = origin_at(splat_f(cases[i].origin))[0], result;
        fesetround(FE_DOWNWARD);
        result = floor_from(splat_f(a), splat_f(cases[i].b), origin)[PT_LANES - 1];
        fesetround(FE_TONEAREST);
        assert_int_equal(result & 0x3fffff, cases[i].expected);
    }
}

static void a_wall_absorbs_only_a_part_that_it_meets_in_every_row(void **state) {
    (void)state;
    static const struct {
        int32_t first, end; // Of the part's last row. The wall runs from 20 to 30.
        bool meets;
    } cases[] = {{30, 40, true},  {10, 20, true},  {31, 40, false}, {10, 19, false},
                 {29, 40, false}, {20, 30, false}, {22, 25, false}};
    const pt_rect tile = pt_rect_of(0, 0, 64, PT_ROW_GROUP);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        pt_span own[PT_ROW_GROUP], part[PT_ROW_GROUP];
        for (int y = 0; y < PT_ROW_GROUP; y++) {
            own[y] = y == 2 ? PT_NO_SPAN : pt_span_of(20, 30);
            part[y] = y == 1 ? PT_NO_SPAN : pt_span_of(30, 35);
        }
        part[15] = pt_span_of(cases[i].first, cases[i].end);
        pt_window wall = {own, tile};
        const bool meets = cases[i].meets;
        assert_int_equal(pt_join_window(&wall, (pt_window){part, tile}), meets);
        assert_int_equal(own[0], pt_span_of(20, meets ? 35 : 30));
        assert_int_equal(own[1], pt_span_of(20, 30));
        assert_int_equal(own[2], meets ? pt_span_of(30, 35) : PT_NO_SPAN);
        assert_int_equal(end_of(own[15]) - first_of(own[15]), meets ? 20 : 10);
    }
}

int run_kernel_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_scales_each_channel),
        cmocka_unit_test(blending_rounds_the_weighted_sum),
        cmocka_unit_test(strips_hold_exactly_the_pixels_of_their_window),
        cmocka_unit_test(chosen_lanes_are_packed_in_order),
        cmocka_unit_test(a_pick_finds_each_texel_and_wraps_its_index),
        cmocka_unit_test(a_product_is_floored_before_it_is_rounded),
        cmocka_unit_test(a_wall_absorbs_only_a_part_that_it_meets_in_every_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
