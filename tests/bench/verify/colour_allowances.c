// The checker's allowances for colours and for peers, with a pixel on either side of each bound.
#include "tests/bench/verify/doctored.h"
#include "tests/testing.h"

static pt_target trace_noise(double y, fixture *in) {
    const room hall = {{-1, -1, -1}, {0.25, 1, 1}, NOISE, 0};
    *in = fixture_open(scene_of_rooms(&hall, 1, (pt_camera){.position = {0, y, 0}}));
    return trace(in, PT_SHADING_NEAREST);
}

// A texel is 4 pixels wide. Is the picture from just before a texel boundary right just past it?
static bool neighbouring_texel_passes(double texels_past) {
    const double on_boundary = 0.5 / 128;
    fixture before, past;
    pt_target wrong = trace_noise(on_boundary - 1e-7, &before);
    pt_target right = trace_noise(on_boundary + texels_past / NOISE_SIDE, &past);
    assert_true(canvas_differences(&right, right.pixels, wrong.pixels) > 500);
    pixel_tally tally = {0};
    pt_error err;
    expect_ok(reference_check(past.ref, &wrong, &(pt_settings){0}, &tally, &err), &err);
    canvas_destroy(&wrong);
    canvas_destroy(&right);
    fixture_close(&before);
    fixture_close(&past);
    return tally.wrong_color == 0;
}

static void either_texel_is_right_only_next_to_their_boundary(void **state) {
    (void)state;
    assert_true(neighbouring_texel_passes(1e-5));
    assert_false(neighbouring_texel_passes(1e-4));
}

// The panel is grey all over. Its texture runs along the line of sight, and so quickly that floats
// leave it open by this many texels.
static scene_builder *panel_with_error(double texels) {
    enum { WIDTH = 256 };
    uint32_t grey[WIDTH];
    for (int i = 0; i < WIDTH; i++) grey[i] = PLAIN_COLORS[GREY];
    scene_builder *builder = cube_with(NULL, 0);
    const pt_material material = {.kind = PT_MATERIAL_TEXTURE,
                                  .texture =
                                      scene_add_texture(builder, &(pt_texture){grey, WIDTH, 1})};
    pt_vec3 points[4];
    pt_polygon panel = rectangle((double[]){2, -1, -1}, (double[]){2, 1, 1},
                                 scene_add_material(builder, &material), points);
    const pt_mapping mapping = {.u = {texels / 2 / WIDTH / (2 * 0x1p-22)}};
    panel.mapping = &mapping;
    scene_add_detail(builder, 0, &panel);
    return builder;
}

static void any_colour_is_right_only_past_an_error_of_64_texels(void **state) {
    (void)state;
    const doctored_pixel panel = {31, 31, FIRST_PANEL, PT_DRAW_CLIPPED};
    assert_true(passes_in_any_colour(panel_with_error(65.5), panel));
    assert_false(passes_in_any_colour(panel_with_error(63.5), panel));
}

// The wall 4 ahead has this many texels between the corners of a block.
static pt_target trace_minified(double texels_in_block, fixture *in) {
    const double density = texels_in_block / NOISE_SIDE * 8 / 3;
    const pt_mapping mapping = {{0, density, 0, 0}, {0, 0, 0, 0.01}};
    pt_vec3 points[4];
    pt_polygon panel = rectangle((double[]){4, -4, -4}, (double[]){4, 4, 4}, NOISE, points);
    panel.mapping = &mapping;
    scene_builder *builder = cube_with(NULL, 0);
    scene_add_detail(builder, 0, &panel);
    *in = fixture_open(rooms_finish(builder, (pt_camera){.fov = 90}));
    return trace(in, PT_SHADING_BILINEAR);
}

static bool finer_level_passes(double texels_in_block) {
    fixture finer, coarser;
    pt_target wrong = trace_minified(5.75 - 1e-6, &finer);
    pt_target right = trace_minified(texels_in_block, &coarser);
    assert_true(canvas_differences(&right, right.pixels, wrong.pixels) > 2000);
    pixel_tally tally = {0};
    pt_error err;
    const pt_settings settings = {.shading = PT_SHADING_BILINEAR};
    expect_ok(reference_check(coarser.ref, &wrong, &settings, &tally, &err), &err);
    canvas_destroy(&wrong);
    canvas_destroy(&right);
    fixture_close(&finer);
    fixture_close(&coarser);
    return tally.wrong_color == 0;
}

static void either_mip_level_is_right_only_next_to_their_boundary(void **state) {
    (void)state;
    assert_true(finer_level_passes(5.75 + 1e-5));
    assert_false(finer_level_passes(5.75 + 1e-3));
}

// The panel's colour is 128 and so is its light map, which allows 1 + 3 * 128 / 128.
static void a_light_map_scales_the_tolerance(void **state) {
    (void)state;
    scene_builder *builder = cube_with(NULL, 0);
    const pt_light_map neutral = {
        .texture = scene_add_texture(builder, &(pt_texture){&PLAIN_COLORS[GREY], 1, 1})};
    pt_vec3 points[4];
    pt_polygon panel = rectangle((double[]){2, -1, -1}, (double[]){2, 1, 1}, GREY, points);
    panel.light_map = &neutral;
    scene_add_detail(builder, 0, &panel);
    fixture in = fixture_open(rooms_finish(builder, (pt_camera){.fov = 90}));
    pt_target canvas = trace(&in, PT_SHADING_NEAREST);
    canvas.pixels[canvas_at(&canvas, 30, 30)] += 4;
    canvas.pixels[canvas_at(&canvas, 31, 30)] += 5;
    pixel_tally tally = {0};
    pt_error err;
    expect_ok(reference_check(in.ref, &canvas, &(pt_settings){0}, &tally, &err), &err);
    assert_int_equal(tally.wrong_color, 1);
    canvas_destroy(&canvas);
    fixture_close(&in);
}

static void a_peer_may_differ_in_a_bounded_share_of_the_pixels(void **state) {
    (void)state;
    assert_true(peer_did_the_work(&(peer_tally){.pixels = 10000, .unlike = 499, .foreign = 49}));
    assert_false(peer_did_the_work(&(peer_tally){.pixels = 10000, .unlike = 501}));
    assert_false(peer_did_the_work(&(peer_tally){.pixels = 10000, .unlike = 51, .foreign = 51}));
}

// A green panel lies behind the left half of a red one, by this share of its depth.
static bool peer_may_show(uint32_t color, uint32_t column, double share) {
    const double x = 2 * (1 + share);
    scene_builder *builder = cube_with((room[]){panel_at(2), {{x, 0, -1}, {x, 1, 1}, GREEN, 0}}, 2);
    fixture in = fixture_open(rooms_finish(builder, (pt_camera){0}));
    pt_target canvas = trace(&in, PT_SHADING_NEAREST);
    canvas.pixels[canvas_at(&canvas, column, 30)] = color;
    peer_tally tally = {0};
    pt_error err;
    expect_ok(reference_check_peer(in.ref, &canvas, PT_SHADING_NEAREST, &tally, &err), &err);
    canvas_destroy(&canvas);
    fixture_close(&in);
    return tally.unlike == 0;
}

static void a_peer_may_show_the_colour_of_a_polygon_that_ties(void **state) {
    (void)state;
    assert_true(peer_may_show(PLAIN_COLORS[GREEN], 31, 0.9e-5));
    assert_false(peer_may_show(PLAIN_COLORS[GREEN], 31, 1.1e-5));
    assert_false(peer_may_show(PLAIN_COLORS[GREEN], 32, 0.9e-5));
    assert_true(peer_may_show(PLAIN_COLORS[GREEN] + 2, 31, 0.9e-5));
    assert_false(peer_may_show(PLAIN_COLORS[GREEN] + 3, 31, 0.9e-5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(either_texel_is_right_only_next_to_their_boundary),
        cmocka_unit_test(any_colour_is_right_only_past_an_error_of_64_texels),
        cmocka_unit_test(either_mip_level_is_right_only_next_to_their_boundary),
        cmocka_unit_test(a_light_map_scales_the_tolerance),
        cmocka_unit_test(a_peer_may_differ_in_a_bounded_share_of_the_pixels),
        cmocka_unit_test(a_peer_may_show_the_colour_of_a_polygon_that_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
