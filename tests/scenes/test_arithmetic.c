// Vectors, angles, random numbers and numbers as text.
#include "scenes/base/numbers.h"
#include "scenes/base/random.h"
#include "scenes/vector.h"
#include "tests/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_near(pt_vec3 found, pt_vec3 expected) {
    assert_true(vec3_distance(found, expected) < 1e-12);
}

static void angles_agree_with_libm(void **state) {
    (void)state;
    random_source random = random_seeded(1);
    for (int i = 0; i < 100000; i++) {
        const double degrees = random_between(&random, -720, 720);
        const long double radians = degrees * M_PIl / 180;
        assert_true(fabsl(sin_degrees(degrees) - sinl(radians)) < 1e-15);
        assert_true(fabsl(cos_degrees(degrees) - cosl(radians)) < 1e-15);
        const double y = random_between(&random, -1, 1), x = random_between(&random, -1, 1);
        assert_true(fabsl(atan2_degrees(y, x) - atan2l(y, x) * 180 / M_PIl) < 1e-13);
    }
}

static void right_angles_are_exact(void **state) {
    (void)state;
    const double sines[] = {0, 1, 0, -1};
    for (int turn = -8; turn <= 8; turn++) {
        assert_true(sin_degrees(90.0 * turn) == sines[(turn + 8) % 4]);
        assert_true(cos_degrees(90.0 * turn) == sines[(turn + 9) % 4]);
    }
    assert_true(atan2_degrees(0, -2) == 180 && atan2_degrees(-3, 0) == -90);
    assert_true(atan2_degrees(5, -5) == 135 && atan2_degrees(0, 0) == 0);
}

static void transforms_turn_compose_and_invert(void **state) {
    (void)state;
    const pt_transform turn = transform_rotation((pt_vec3){0, 0, 1}, 90);
    const pt_transform shift = transform_translation((pt_vec3){1, 2, 3});
    const pt_transform both = transform_compose(&turn, &shift);
    assert_near(transform_point(&both, (pt_vec3){1, 0, 0}), (pt_vec3){-2, 2, 3});
    assert_near(transform_direction(&both, (pt_vec3){1, 0, 0}), (pt_vec3){0, 1, 0});

    const pt_transform skew = {{{2, 1, 0, 5}, {0, 3, 1, -1}, {1, 0, 4, 2}}};
    assert_true(transform_determinant(&skew) == 25);
    const pt_transform back = transform_inverse(&skew);
    assert_near(transform_point(&back, (pt_vec3){9, 8, 15}), (pt_vec3){1, 2, 3});
}

static void camera_axes_follow_the_conventions(void **state) {
    (void)state;
    const camera_axes north = camera_axes_of(&(pt_camera){.yaw = 90});
    assert_near(north.forward, (pt_vec3){0, 1, 0});
    assert_near(north.right, (pt_vec3){1, 0, 0});
    assert_near(north.up, (pt_vec3){0, 0, 1});
    assert_near(camera_axes_of(&(pt_camera){.pitch = 90}).forward, (pt_vec3){0, 0, 1});
    assert_near(camera_axes_of(&(pt_camera){.roll = 90}).right, (pt_vec3){0, 0, -1});
}

static void random_numbers_are_splitmix64(void **state) {
    (void)state;
    random_source random = {0};
    assert_int_equal(random_next(&random), 0xe220a8397b1dcdaf);
    assert_int_equal(random_next(&random), 0x6e789e6aa1b965f4);
}

static void a_shuffle_gives_each_order_as_often(void **state) {
    (void)state;
    random_source random = random_seeded(2);
    int seen[3][3] = {{0}};
    for (int i = 0; i < 60000; i++) {
        uint16_t items[] = {0, 1, 2};
        random_shuffle(&random, items, 3, sizeof *items);
        assert_int_equal(1 << items[0] | 1 << items[1] | 1 << items[2], 7);
        seen[items[0]][items[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++)
            assert_true(abs(seen[first][(first + step) % 3] - 10000) < 400);
}

static void numbers_are_written_short(void **state) {
    (void)state;
    assert_string_equal(number_format(0).text, "0");
    assert_string_equal(number_format(-1200).text, "-1200");
    assert_string_equal(number_format(0.1).text, "0.1");
    assert_string_equal(number_format(-0.000025).text, "-0.000025");
    assert_string_equal(number_format_float(0.8F).text, "0.8");
}

static void numbers_read_back_with_the_same_bits(void **state) {
    (void)state;
    random_source random = random_seeded(3);
    for (int i = 0; i < 100000; i++) {
        const int exponent = (int)random_below(&random, 120) - 60;
        double value = ldexp(random_between(&random, -1, 1), exponent), back;
        if (i % 2) value = round(value * 1000) / 1000;
        assert_true(number_parse(number_format(value).text, &back));
        assert_memory_equal(&back, &value, sizeof value);
        assert_true(number_parse(number_format_float((float)value).text, &back));
        assert_true((float)back == (float)value);
    }
}

static void only_whole_texts_are_numbers(void **state) {
    (void)state;
    const char *const bad[] = {"", "nan", "inf", "1e999", "0x10", "1 ", "1.2.3", "-", "1,5"};
    double number;
    uint64_t whole;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_false(number_parse(bad[i], &number));
        assert_false(number_parse_whole(bad[i], &whole));
    }
    assert_false(number_parse_whole("-1", &whole));
    assert_false(number_parse_whole("18446744073709551616", &whole));
    assert_true(number_parse_whole("18446744073709551615", &whole) && whole == UINT64_MAX);
}

static void decimals_are_read_as_strtod_reads_them(void **state) {
    (void)state;
    random_source random = random_seeded(5);
    for (int i = 0; i < 20000; i++) {
        char text[40];
        (void)snprintf(text, sizeof text, "%.*f", i % 18,
                       random_between(&random, -1, 1) * (1 << i % 23));
        double value;
        const double expected = strtod(text, NULL);
        assert_true(number_parse(text, &value));
        assert_memory_equal(&value, &expected, sizeof value);
    }
    const char *const wrong[] = {"", "-", ".", "-.", "1.2.3", "1-", "--1"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(number_parse(wrong[i], &(double){0}));
    uint64_t whole;
    assert_true(number_parse_whole("18446744073709551615", &whole) && whole == UINT64_MAX);
    assert_false(number_parse_whole("18446744073709551616", &whole));
    assert_false(number_parse_whole("184467440737095516150", &whole));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_read_as_strtod_reads_them),
        cmocka_unit_test(angles_agree_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(transforms_turn_compose_and_invert),
        cmocka_unit_test(camera_axes_follow_the_conventions),
        cmocka_unit_test(random_numbers_are_splitmix64),
        cmocka_unit_test(a_shuffle_gives_each_order_as_often),
        cmocka_unit_test(numbers_are_written_short),
        cmocka_unit_test(numbers_read_back_with_the_same_bits),
        cmocka_unit_test(only_whole_texts_are_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
