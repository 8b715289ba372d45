// A world that is changed between frames draws just as one that was made that way.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <math.h>

enum { WIDTH = 64, HEIGHT = 48, CAMERAS = 3, SHADINGS = PT_SHADING_NONE };
enum { SHOTS = CAMERAS * SHADINGS, PICTURES = 3 * SHOTS };

typedef struct album {
    uint32_t pixels[PICTURES][WIDTH * HEIGHT];
    float depths[PICTURES][WIDTH * HEIGHT];
} album;

static boxes source;
static pt_world *world;
static pt_renderer *renderer;
static album latest;

static void draw(const pt_world *drawn, album *out) {
    static const pt_camera cameras[CAMERAS] = {{.position = {0.5, 2, 1.5}, .pitch = 20},
                                               {.position = {4.5, 2, 1}},
                                               {.position = {11, 2, 1}, .yaw = 180}};
    // The last two keep data from before the change.
    static const char *const variants[] = {"nested", "pvs", "occlusion"};
    for (uint32_t i = 0; i < PICTURES; i++) {
        const pt_frame frame = {
            .world = drawn,
            .camera = cameras[i % CAMERAS],
            .target = {.pixels = out->pixels[i], .size = {WIDTH, HEIGHT}, .depths = out->depths[i]},
            .settings = {.variant = pt_variant_find(variants[i / SHOTS]),
                         .draw = i < SHOTS ? PT_DRAW_CLIPPED : PT_DRAW_WHOLE,
                         .shading = i % SHOTS / CAMERAS}};
        assert_int_equal(pt_render(renderer, &frame, NULL), PT_OK);
    }
}

static int set_up(void **state) {
    (void)state;
    boxes_furnished(&source);
    world = boxes_compile(&source);
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, NULL), PT_OK);
    draw(world, &latest);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
    return 0;
}

// The change must show, and give the world that `source` now describes.
static void expect_as_described(pt_status status) {
    static album changed;
    assert_int_equal(status, PT_OK);
    draw(world, &changed);
    assert_memory_not_equal(changed.pixels, latest.pixels, sizeof changed.pixels);
    pt_world *fresh = boxes_compile(&source);
    draw(fresh, &latest);
    pt_world_destroy(fresh);
    assert_memory_equal(&changed, &latest, sizeof changed);
}

static void a_sprite_moves_from_cell_to_cell(void **state) {
    (void)state;
    // The second straddles the grate at x = 8, without tying with it in depth.
    const pt_vec3 places[] = {{7, 1, 0}, {8.01, 2, 1}, {50, 2, 0}, {2, 2, 0}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        source.sprite.position = places[i];
        expect_as_described(pt_world_move_sprite(world, 0, places[i], NULL));
    }
}

static void an_object_moves_within_a_cell_and_out_of_it(void **state) {
    (void)state;
    const double places[] = {9.5, 10, 8.1, 6, 6.5, 2, 2.5, 4.1, 2, 50, 6};
    source.object.placement.rows[2][3] = 0.5; // Clear of the floor.
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        source.object.placement.rows[0][3] = places[i];
        expect_as_described(pt_world_place_object(world, 0, &source.object.placement, NULL));
    }
}

static void what_is_hidden_stays_hidden_when_it_moves(void **state) {
    (void)state;
    source.desc.sprite_count = 0;
    expect_as_described(pt_world_show_sprite(world, 0, false, NULL));
    source.sprite.position.x = 7;
    assert_int_equal(pt_world_move_sprite(world, 0, source.sprite.position, NULL), PT_OK);
    source.desc.object_count = 0;
    expect_as_described(pt_world_show_object(world, 0, false, NULL));
    source.object.placement.rows[0][3] = 9;
    assert_int_equal(pt_world_place_object(world, 0, &source.object.placement, NULL), PT_OK);
    source.desc.sprite_count = 1;
    expect_as_described(pt_world_show_sprite(world, 0, true, NULL));
    source.desc.object_count = 1;
    expect_as_described(pt_world_show_object(world, 0, true, NULL));
}

// A sky of one colour is drawn without its texture, so each texture turns plain and back.
static void new_texels_reach_mip_levels_flat_colours_and_the_sky(void **state) {
    (void)state;
    static uint32_t plain[64 * 64];
    for (size_t i = 0; i < 64 * 64; i++) plain[i] = 0xff20e040;
    for (uint32_t i = 0; i < 2 * TEXTURE_COUNT; i++) {
        pt_texture *texture = &source.textures[i % TEXTURE_COUNT];
        texture->texels = i < TEXTURE_COUNT ? plain : source.texels;
        expect_as_described(pt_world_set_texels(world, i % TEXTURE_COUNT, texture, NULL));
        assert_true(latest.depths[0][WIDTH / 2] == INFINITY);
    }
}

static void expect_refusal(pt_status status, const pt_error *err, const char *message) {
    assert_int_equal(status, PT_BAD_ARGUMENT);
    assert_string_equal(err->message, message);
}

static void a_bad_change_is_refused(void **state) {
    (void)state;
    pt_error err;
    expect_refusal(pt_world_show_object(world, 1, true, &err), &err,
                   "there is no object 1; the world has 1");
    expect_refusal(pt_world_show_sprite(world, 1, true, &err), &err,
                   "there is no sprite 1; the world has 1");
    expect_refusal(pt_world_move_sprite(world, 1, (pt_vec3){0}, &err), &err,
                   "there is no sprite 1; the world has 1");
    expect_refusal(pt_world_move_sprite(world, 0, (pt_vec3){NAN, 0, 0}, &err), &err,
                   "sprite 0: its position must be within 1e12");
    expect_refusal(pt_world_set_texels(world, 5, source.textures, &err), &err,
                   "there is no texture 5; the world has 5");
    expect_refusal(pt_world_set_texels(world, 1, source.textures, &err), &err,
                   "texture 1 is 37x9, but the new image is 64x64");
    expect_refusal(pt_world_set_texels(world, 1, &(pt_texture){0}, &err), &err,
                   "texture 1: the new image has no texels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_sprite_moves_from_cell_to_cell, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_object_moves_within_a_cell_and_out_of_it, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(what_is_hidden_stays_hidden_when_it_moves, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(new_texels_reach_mip_levels_flat_colours_and_the_sky,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_bad_change_is_refused, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
