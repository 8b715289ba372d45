#include "scenes/base/image.h"
#include "scenes/base/png.h"
#include "tests/testing.h"

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

enum { SIDE = 32, MAX_SIDE = 64 };

static void assert_refused(const uint8_t *bytes, size_t size, uint32_t max_side,
                           const char *cause) {
    image decoded;
    pt_error err;
    assert_int_equal(image_decode(bytes, size, max_side, &decoded, &err), PT_BAD_ARGUMENT);
    assert_null(decoded.pixels);
    if (!strstr(err.message, cause)) fail_msg("'%s' lacks '%s'", err.message, cause);
}

static void decodes_jpeg_and_refuses_part_of_one(void **state) {
    (void)state;
    uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) pixels[i] = i < SIDE * SIDE / 2 ? 0xffc82000 : 0xff0020c8;
    tjhandle encoder = tjInitCompress();
    uint8_t *bytes = NULL;
    unsigned long size = 0;
    assert_int_equal(tjCompress2(encoder, (uint8_t *)pixels, SIDE, 0, SIDE, TJPF_BGRA, &bytes,
                                 &size, TJSAMP_444, 100, 0),
                     0);
    image decoded;
    assert_int_equal(image_decode(bytes, size, MAX_SIDE, &decoded, NULL), PT_OK);
    assert_true(decoded.width == SIDE && decoded.height == SIDE);
    for (size_t i = 0; i < sizeof pixels; i++)
        assert_true(abs(((uint8_t *)pixels)[i] - ((uint8_t *)decoded.pixels)[i]) <= 2);
    free(decoded.pixels);
    assert_refused(bytes, size, SIDE - 1, "the limit is 31 a side");
    assert_refused(bytes, size - 20, MAX_SIDE, "cut short");
    for (size_t kept = 3; kept < size - 20; kept += 7)
        assert_refused(bytes, kept, MAX_SIDE, "JPEG");
    tjFree(bytes);
    tjDestroy(encoder);
}

static void assert_tga(const uint8_t *bytes, size_t size, const uint32_t expected[4]) {
    image decoded;
    assert_int_equal(image_decode(bytes, size, MAX_SIDE, &decoded, NULL), PT_OK);
    assert_true(decoded.width == 2 && decoded.height == 2);
    assert_memory_equal(decoded.pixels, expected, 4 * sizeof *expected);
    free(decoded.pixels);
    assert_refused(bytes, size - 1, MAX_SIDE, "cut short");
    assert_refused(bytes, size, 1, "the limit");
}

static void decodes_plain_and_run_length_tga(void **state) {
    (void)state;
    const uint8_t bottom_up[] = {[2] = 2, [12] = 2, [14] = 2, [16] = 24, 0, 1,  2,  3, 4,
                                 5,       6,        7,        8,         9, 10, 11, 12};
    assert_tga(bottom_up, sizeof bottom_up,
               (uint32_t[]){0xff090807, 0xff0c0b0a, 0xff030201, 0xff060504});
    const uint8_t top_down[] = {[2] = 10, [12] = 2, [14] = 2, [16] = 32, 0x28, 0x82, 1, 2,
                                3,        4,        0,        5,         6,    7,    8};
    assert_tga(top_down, sizeof top_down,
               (uint32_t[]){0x04030201, 0x04030201, 0x04030201, 0x08070605});
}

static void decodes_png_and_nothing_else(void **state) {
    (void)state;
    const uint32_t pixel = 0x80123456;
    uint8_t *bytes;
    size_t size;
    assert_int_equal(image_encode_png(&pixel, (pt_size){1, 1}, 0, &bytes, &size, NULL), PT_OK);
    image decoded;
    assert_int_equal(image_decode(bytes, size, MAX_SIDE, &decoded, NULL), PT_OK);
    assert_int_equal(decoded.pixels[0], pixel);
    free(decoded.pixels);
    free(bytes);
    const char text[] = "GIF89a is a format that is not read";
    assert_refused((const uint8_t *)text, sizeof text, MAX_SIDE, "not a PNG, JPEG or TGA image");
    assert_refused((const uint8_t *)text, 0, MAX_SIDE, "not a PNG, JPEG or TGA image");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_jpeg_and_refuses_part_of_one),
        cmocka_unit_test(decodes_plain_and_run_length_tga),
        cmocka_unit_test(decodes_png_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
