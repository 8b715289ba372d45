#include "scenes/base/texels.h"
#include "scenes/builder/light_atlas.h"
#include "scenes/vector.h"
#include "tests/testing.h"

static void clear_texels_take_the_nearest_colour_around_the_edge(void **state) {
    (void)state;
    uint32_t row[] = {0xff111111, 0, 0x7f999999, 0x80222222, 0, 0};
    const uint32_t expected[] = {0xff111111, 0x111111, 0x7f222222, 0x80222222, 0x222222, 0x111111};
    assert_true(texels_bleed(row, 6, 1));
    assert_memory_equal(row, expected, sizeof row);
}

static uint32_t encode_direction(pt_vec3 direction, const void *context) {
    (void)context;
    const pt_vec3 at = vec3_add_scaled((pt_vec3){4, 4, 4}, direction, 4);
    return (uint32_t)at.x << 16 | (uint32_t)at.y << 8 | (uint32_t)at.z;
}

static void each_sky_square_is_what_its_camera_sees(void **state) {
    (void)state;
    const pt_camera cameras[SKY_SQUARES] = {{.yaw = 0},   {.yaw = 90},   {.yaw = 180},
                                            {.yaw = 270}, {.pitch = 90}, {.pitch = -90}};
    uint32_t *strip = texels_paint_sky(4, encode_direction, NULL);
    for (int square = 0; square < SKY_SQUARES; square++) {
        const camera_axes axes = camera_axes_of(&cameras[square]);
        const pt_vec3 ray =
            vec3_add_scaled(vec3_add_scaled(axes.forward, axes.right, -0.25), axes.up, 0.75);
        assert_int_equal(strip[4 * square + 1], encode_direction(ray, NULL));
    }
    free(strip);
}

static void patches_keep_their_luxels_and_a_border_across_pages(void **state) {
    (void)state;
    enum { PATCHES = 900, MAX_SIDE = 41 };
    light_atlas atlas = {0};
    uint32_t luxels[MAX_SIDE * MAX_SIDE];
    for (uint32_t i = 0; i < PATCHES; i++) {
        for (uint32_t k = 0; k < MAX_SIDE * MAX_SIDE; k++) luxels[k] = i << 16 | k;
        assert_true(light_atlas_add(&atlas, &(pt_texture){luxels, 1 + i % MAX_SIDE, 1 + i % 37}));
    }
    const pt_mapping to_luxels = {{1, 0, 0, 0}, {0, 1, 0, 0}};
    assert_true(light_atlas_map(&atlas, PATCHES - 1, &to_luxels).texture > 0);
    for (uint32_t i = 0; i < PATCHES; i++) {
        const pt_light_map map = light_atlas_map(&atlas, i, &to_luxels);
        const int width = 1 + (int)i % MAX_SIDE, height = 1 + (int)i % 37;
        for (int y = -1; y <= height; y++)
            for (int x = -1; x <= width; x++) {
                const pt_vec3 point = {x, y, 0};
                const size_t column = (size_t)(row_apply(map.mapping.u, point) * ATLAS_PAGE_SIDE);
                const size_t row =
                    (size_t)((row_apply(map.mapping.v, point) + map.texture) * ATLAS_PAGE_SIDE);
                const double nearest =
                    fmin(fmax(y, 0), height - 1) * width + fmin(fmax(x, 0), width - 1);
                assert_int_equal(atlas.texels.items[row * ATLAS_PAGE_SIDE + column],
                                 i << 16 | (uint32_t)nearest);
            }
    }
    light_atlas_free(&atlas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clear_texels_take_the_nearest_colour_around_the_edge),
        cmocka_unit_test(each_sky_square_is_what_its_camera_sees),
        cmocka_unit_test(patches_keep_their_luxels_and_a_border_across_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
