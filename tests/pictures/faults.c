// The checker must catch each variant of faulty.c, although repair fills the holes that they leave.
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

static const pt_size SIZE = {160, 120};

static pt_settings settings_for(const char *variant, pt_draw draw) {
    assert_non_null(pt_variant_find(variant));
    // In one tile, the two windows share their flags.
    return (pt_settings){.variant = pt_variant_find(variant), .draw = draw, .tile = {160, 128}};
}

static void expect_wrong_despite_repair(const char *variant, pt_draw draw) {
    fixture in = fixture_open(two_windows(NULL));
    const shot taken = shot_from(in.source->frames[0].camera, SIZE);
    const pixel_tally sound = fixture_check(&in, &taken, settings_for("nested", draw));
    const pixel_tally faulty = fixture_check(&in, &taken, settings_for(variant, draw));
    assert_int_equal(wrong_pixels(&sound), 0);
    assert_true(faulty.repaired > 20);
    assert_true(faulty.wrong_visibility > faulty.repaired * 3 / 4);
    fixture_close(&in);
}

static void a_drawn_flag_shared_between_visits(void **state) {
    (void)state;
    expect_wrong_despite_repair("wrong-shared-flag", PT_DRAW_CLIPPED);
}

static void a_visited_flag_per_cell(void **state) {
    (void)state;
    expect_wrong_despite_repair("wrong-visited-flag", PT_DRAW_CLIPPED);
}

static void a_test_for_any_vertex_inside(void **state) {
    (void)state;
    expect_wrong_despite_repair("wrong-any-vertex", PT_DRAW_CLIPPED);
}

static void a_window_one_pixel_too_small(void **state) {
    (void)state;
    expect_wrong_despite_repair("wrong-small-window", PT_DRAW_CLIPPED);
}

// Random worlds have walls without thickness.
static void no_back_face_culling(void **state) {
    (void)state;
    fixture in = fixture_open(random_world(1, false));
    random_source rng = random_seeded(1);
    uint64_t wrong = 0;
    for (int i = 0; i < 16; i++) {
        const shot taken = shot_from(random_camera(in.source, &rng), SIZE);
        const pixel_tally sound = fixture_check(&in, &taken, settings_for("nested", PT_DRAW_WHOLE));
        assert_int_equal(wrong_pixels(&sound), 0);
        wrong += fixture_check(&in, &taken, settings_for("wrong-no-culling", PT_DRAW_WHOLE))
                     .wrong_visibility;
    }
    assert_true(wrong > 100);
    fixture_close(&in);
}

static void the_right_variants_of_this_engine_pass(void **state) {
    (void)state;
    fixture in = fixture_open(random_world(2, true));
    random_source rng = random_seeded(2);
    for (int i = 0; i < 16; i++) {
        const shot taken = shot_from(random_camera(in.source, &rng), SIZE);
        for (pt_draw draw = PT_DRAW_CLIPPED; draw <= PT_DRAW_WHOLE; draw++) {
            fixture_check(&in, &taken, settings_for("portals-last", draw));
            fixture_check(&in, &taken, settings_for("nearest-first", draw));
            fixture_check(&in, &taken, settings_for("nested-slow", draw));
        }
    }
    assert_int_equal(wrong_pixels(&in.tally), 0);
    fixture_close(&in);
}

static void a_hole_in_a_rounded_scene_is_still_caught(void **state) {
    (void)state;
    static const char *const FAULTY[] = {"wrong-small-window", "wrong-visited-flag"};
    const pt_transform placement = tilted_at(1000, 20);
    fixture in = fixture_open(rounded_copy(two_windows(&placement), false));
    shot taken = shot_from(in.source->frames[0].camera, SIZE);
    taken.frame.camera.yaw = 20;
    for (size_t i = 0; i < sizeof FAULTY / sizeof *FAULTY; i++) {
        const pt_settings settings = {.variant = pt_variant_find(FAULTY[i]), .tile = {160, 128}};
        const pixel_tally found = fixture_check(&in, &taken, settings);
        assert_true(found.holes > 20 && found.holes > found.repaired / 2);
    }
    fixture_close(&in);
}

static void the_repairs_overlay_marks_just_the_repaired_pixels(void **state) {
    (void)state;
    fixture in = fixture_open(two_windows(NULL));
    const shot taken = shot_from(in.source->frames[0].camera, SIZE);
    const pt_settings settings = {.variant = pt_variant_find("wrong-visited-flag"),
                                  .tile = {160, 128},
                                  .overlay = PT_OVERLAY_REPAIRS};
    pt_target canvas = fixture_draw(&in, &taken, settings, NULL);
    assert_true(canvas_count(&canvas, 0xffff00ff) > 20);
    for (uint32_t y = 0; y < SIZE.height; y++)
        for (size_t at = canvas_at(&canvas, 0, y); at < canvas_at(&canvas, SIZE.width, y); at++)
            assert_int_equal(canvas.pixels[at] == 0xffff00ff, canvas.ids[at] >= PT_ID_REPAIRED);
    canvas_destroy(&canvas);
    fixture_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drawn_flag_shared_between_visits),
        cmocka_unit_test(a_visited_flag_per_cell),
        cmocka_unit_test(a_test_for_any_vertex_inside),
        cmocka_unit_test(a_window_one_pixel_too_small),
        cmocka_unit_test(a_hole_in_a_rounded_scene_is_still_caught),
        cmocka_unit_test(the_repairs_overlay_marks_just_the_repaired_pixels),
        cmocka_unit_test(no_back_face_culling),
        cmocka_unit_test(the_right_variants_of_this_engine_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
