// The counters of the two if-structures, worked out from their listings.
//
// Three boxes in a row, with the eye in the middle one, looking east at a frame of one tile:
//
//     west | middle  eye -> | east
//
// The middle cell has 4 walls and 2 portals. The view is so narrow that only the portal ahead is
// inside, and in the east cell, which has 5 walls and the portal back, only the far wall.
#include "tests/pictures/fixture.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

enum { PIXELS = 32 * 16 };

static void expect_counters(const char *variant, pt_draw draw, pt_counters expected) {
    static const room ROOMS[] = {{{0, 0, 0}, {2, 2, 2}, RED, 0},
                                 {{2, 0, 0}, {4, 2, 2}, GREEN, 0},
                                 {{4, 0, 0}, {6, 2, 2}, BLUE, 0}};
    const shot taken = shot_from((pt_camera){{3, 1, 1}, .fov = 20}, (pt_size){32, 16});
    fixture in = fixture_open(scene_of_rooms(ROOMS, 3, taken.frame.camera));
    for (pt_isa isa = PT_ISA_BASE; isa <= PT_ISA_NEON; isa++) {
        if (!pt_isa_supported(isa)) continue;
        const pt_settings settings = {pt_variant_find(variant), draw, .isa = isa, .tile = {32, 16}};
        pt_counters counted = {0};
        pt_target canvas = fixture_draw(&in, &taken, settings, &counted);
        assert_int_equal(canvas_count(&canvas, PLAIN_COLORS[BLUE]), PIXELS);
        canvas_destroy(&canvas);
        assert_int_equal(counted.cell_visits, 2);
        assert_int_equal(counted.frustum_tests, expected.frustum_tests);
        assert_int_equal(counted.polygons_drawn, expected.polygons_drawn);
        assert_int_equal(counted.portals_drawn, expected.portals_drawn);
        assert_int_equal(counted.polygon_clips, expected.polygon_clips);
        assert_int_equal(counted.pixels_depth_tested, draw == PT_DRAW_WHOLE ? PIXELS : 0);
        assert_int_equal(counted.pixels_written, PIXELS);
        assert_int_equal(counted.pixels_repaired + counted.cutoffs + counted.widenings, 0);
    }
    fixture_close(&in);
}

// It tests the 3 portals, and hands `draw` the 2 that fail and all 9 walls. Each is clipped once.
static void combined_tests_only_portals_and_draws_the_rest(void **state) {
    (void)state;
    const pt_counters expected = {
        .frustum_tests = 3, .polygons_drawn = 9, .portals_drawn = 2, .polygon_clips = 12};
    expect_counters("combined", PT_DRAW_CLIPPED, expected);
    expect_counters("combined", PT_DRAW_WHOLE, expected);
}

// It tests all 12 faces. The portal holds the whole tile, so even under `whole` the far wall's
// clip to the frustum serves for drawing it.
static void nested_tests_everything_and_draws_what_is_inside(void **state) {
    (void)state;
    const pt_counters expected = {.frustum_tests = 12, .polygons_drawn = 1, .polygon_clips = 12};
    expect_counters("nested", PT_DRAW_CLIPPED, expected);
    expect_counters("nested", PT_DRAW_WHOLE, expected);
}

// Two portals are clipped in space: the one ahead, and the one behind, which no single plane
// rejects. `draw` clips each wall that it is given, so the two forms no longer do the same work.
static void on_planes_the_test_spares_nested_the_clips(void **state) {
    (void)state;
    expect_counters(
        "planes-combined", PT_DRAW_WHOLE,
        (pt_counters){
            .frustum_tests = 3, .polygons_drawn = 9, .portals_drawn = 2, .polygon_clips = 11});
    expect_counters("planes", PT_DRAW_WHOLE,
                    (pt_counters){.frustum_tests = 12, .polygons_drawn = 1, .polygon_clips = 3});
}

// A rectangle is tested and narrowed without any clip.
static void on_rectangles_only_draw_clips(void **state) {
    (void)state;
    expect_counters(
        "scissor-combined", PT_DRAW_WHOLE,
        (pt_counters){
            .frustum_tests = 3, .polygons_drawn = 9, .portals_drawn = 2, .polygon_clips = 9});
    expect_counters("scissor", PT_DRAW_WHOLE,
                    (pt_counters){.frustum_tests = 12, .polygons_drawn = 1, .polygon_clips = 1});
}

// The frame is higher and wider than any default tile.
static void one_tile_for_the_frame_visits_each_cell_once(void **state) {
    (void)state;
    const pt_size sizes[] = {{90, 1100}, {4200, 20}};
    fixture in = fixture_open(two_windows(NULL));
    for (int i = 0; i < 2; i++) {
        const shot taken = shot_from(in.source->frames[0].camera, sizes[i]);
        pt_settings settings = {pt_variant_find("frustum"), PT_DRAW_WHOLE,
                                .tile = {PT_MAX_TILE_WIDTH, PT_MAX_TILE_HEIGHT}};
        pt_counters counted = {0};
        pt_target canvas = fixture_draw(&in, &taken, settings, &counted);
        canvas_destroy(&canvas);
        assert_in_range(counted.cell_visits, 1, in.source->desc.cell_count);
        fixture_check(&in, &taken, settings);
        fixture_check(&in, &taken, (pt_settings){.tile = settings.tile});
    }
    assert_int_equal(wrong_pixels(&in.tally), 0);
    fixture_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(combined_tests_only_portals_and_draws_the_rest),
        cmocka_unit_test(nested_tests_everything_and_draws_what_is_inside),
        cmocka_unit_test(on_planes_the_test_spares_nested_the_clips),
        cmocka_unit_test(on_rectangles_only_draw_clips),
        cmocka_unit_test(one_tile_for_the_frame_visits_each_cell_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
