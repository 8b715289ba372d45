// The checks, on the reference's own pictures with faults put in.
#include "bench/verify/verify.h"
#include "tests/pictures/canvas.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

// The eye is in the first of two rooms, 2 from the portal. A red panel hangs in the portal's plane,
// where a unit is 16 pixels. Its left edge is 0.2 pixel right of the centres of column 15, its top
// 0.3 below those of row 15, its right edge on those of column 47. A green one hides behind it.
static const pt_size SIZE = {64, 64};
enum { FAR_WALL = 6 + 2 + EAST, PANEL = 6, HIDDEN_PANEL = 7 };

typedef struct fixture {
    scene *world;
    reference *ref;
    pt_target canvas;
    pt_settings settings;
    pt_error err;
} fixture;

static void draw(fixture *test, pt_shading shading) {
    expect_ok(reference_draw(test->ref, &test->canvas, shading, &test->err), &test->err);
}

static void aim(fixture *test, const scene_frame *frame, const pt_limits *limits) {
    expect_ok(reference_set_frame(test->ref, frame, SIZE, limits, &test->err), &test->err);
}

static int set_up(void **state) {
    static const room ROOMS[] = {{{-4, -4, -4}, {2, 4, 4}, GREY, 0},
                                 {{2, -4, -4}, {4, 4, 4}, NOISE, 0}};
    static fixture test;
    scene_builder *builder = rooms_begin();
    rooms_add(builder, ROOMS, 2, NULL);
    rooms_add_panel(builder, 0, &(room){{2, -15.5 / 16, -1}, {2, 16.3 / 16, 16.2 / 16}, RED, 0});
    rooms_add_panel(builder, 0, &(room){{3, -1, -1}, {3, 1, 1}, GREEN, 0});
    test = (fixture){.world = rooms_finish(builder, (pt_camera){.fov = 90}),
                     .canvas = canvas_create(SIZE)};
    expect_ok(reference_create(test.world, 2, &test.ref, &test.err), &test.err);
    aim(&test, test.world->frames, NULL);
    *state = &test;
    return 0;
}

static int tear_down(void **state) {
    fixture *test = *state;
    canvas_destroy(&test->canvas);
    reference_destroy(test->ref);
    scene_destroy(test->world);
    return 0;
}

static pixel_tally check(fixture *test, pt_shading shading) {
    pixel_tally tally = {0};
    test->settings.shading = shading;
    pt_target without_depths = test->canvas; // An altered id would fail by its depth alone.
    without_depths.depths = NULL;
    expect_ok(reference_check(test->ref, &without_depths, &test->settings, &tally, &test->err),
              &test->err);
    return tally;
}

static pixel_tally check_with_id(fixture *test, uint32_t x, uint32_t y, uint32_t id) {
    draw(test, PT_SHADING_NONE);
    test->canvas.ids[canvas_at(&test->canvas, x, y)] = id;
    return check(test, PT_SHADING_NONE);
}

static void a_right_picture_passes_and_a_blank_one_does_not(void **state) {
    fixture *test = *state;
    for (pt_shading shading = 0; shading <= PT_SHADING_NONE; shading++) {
        draw(test, shading);
        const pixel_tally tally = check(test, shading);
        assert_int_equal(wrong_pixels(&tally) + tally.tolerated, 0);
        reference_blank(&test->canvas);
        for (int again = 0; again < 2; again++)
            assert_int_equal(check(test, shading).wrong_visibility, 64 * 64);
    }
}

static void another_polygon_passes_only_within_a_quarter_pixel(void **state) {
    fixture *test = *state;
    assert_int_equal(check_with_id(test, 15, 30, PANEL).tolerated, 1);
    assert_int_equal(check_with_id(test, 30, 15, PANEL).wrong_visibility, 1);
    assert_int_equal(check_with_id(test, 47, 30, FAR_WALL).wrong_visibility, 0);
    assert_int_equal(check_with_id(test, 46, 30, FAR_WALL).wrong_visibility, 1);
    assert_int_equal(check_with_id(test, 30, 30, HIDDEN_PANEL).wrong_visibility, 1);
    assert_int_equal(check_with_id(test, 5, 5, EAST).wrong_visibility, 1); // The portal.
    assert_int_equal(check_with_id(test, 5, 5, 1000).wrong_visibility, 1);
}

static void a_repair_passes_only_on_the_very_edge(void **state) {
    fixture *test = *state;
    const pixel_tally on_edge = check_with_id(test, 47, 30, PANEL | PT_ID_REPAIRED);
    assert_int_equal(on_edge.repaired, 1);
    assert_int_equal(wrong_pixels(&on_edge), 0);
    assert_int_equal(check_with_id(test, 46, 30, PANEL | PT_ID_REPAIRED).wrong_visibility, 1);
    assert_int_equal(check_with_id(test, 15, 30, PANEL | PT_ID_REPAIRED).wrong_visibility, 1);
}

static void a_cut_off_passes_only_past_a_limit(void **state) {
    fixture *test = *state;
    aim(test, test->world->frames, &(pt_limits){.depth = 1});
    assert_int_equal(check_with_id(test, 5, 5, PT_ID_CUTOFF).wrong_visibility, 1);
    test->settings.draw = PT_DRAW_WHOLE;
    assert_int_equal(check_with_id(test, 5, 5, PT_ID_CUTOFF).wrong_visibility, 1);
    aim(test, test->world->frames, NULL);
    assert_int_equal(check_with_id(test, 5, 5, PT_ID_CUTOFF).wrong_visibility, 1);
    test->settings.draw = PT_DRAW_CLIPPED;
    aim(test, test->world->frames, &(pt_limits){.depth = 0});
    const pixel_tally past_limit = check_with_id(test, 5, 5, PT_ID_CUTOFF);
    assert_int_equal(past_limit.cut_off, 1);
    assert_int_equal(wrong_pixels(&past_limit), 0);
    aim(test, &(scene_frame){.camera = {.yaw = 180}}, &(pt_limits){.depth = 0});
    assert_int_equal(check_with_id(test, 5, 5, PT_ID_CUTOFF).wrong_visibility, 1);
}

static void colours_are_held_to_their_tolerance(void **state) {
    fixture *test = *state;
    uint32_t *plain = &test->canvas.pixels[canvas_at(&test->canvas, 30, 30)];
    uint32_t *textured = &test->canvas.pixels[canvas_at(&test->canvas, 5, 5)];
    draw(test, PT_SHADING_BILINEAR);
    *textured += 3;
    assert_int_equal(check(test, PT_SHADING_BILINEAR).wrong_color, 0);
    *textured += 2;
    *plain += 1;
    assert_int_equal(check(test, PT_SHADING_BILINEAR).wrong_color, 2);
    draw(test, PT_SHADING_NEAREST);
    *plain &= 0xffffff;
    assert_int_equal(check(test, PT_SHADING_NEAREST).wrong_color, 1);
    draw(test, PT_SHADING_FLAT);
    assert_true(check(test, PT_SHADING_NEAREST).wrong_color > 2500);
}

static void the_difference_image_marks_each_kind_of_fault(void **state) {
    fixture *test = *state;
    draw(test, PT_SHADING_FLAT);
    test->canvas.ids[canvas_at(&test->canvas, 1, 0)] = PANEL;
    test->canvas.pixels[canvas_at(&test->canvas, 2, 0)] = 0xff000000;
    uint32_t image[64 * 64];
    expect_ok(reference_draw_differences(test->ref, &test->canvas,
                                         &(pt_settings){.shading = PT_SHADING_FLAT}, image,
                                         &test->err),
              &test->err);
    assert_int_equal(image[1], 0xffff0000);
    assert_int_equal(image[2], 0xffffff00);
    assert_int_equal(image[30 * 64 + 30], 0xff2d2d2d);
}

static bool passes_as_peer(fixture *test, pt_shading shading) {
    peer_tally tally = {0};
    expect_ok(reference_check_peer(test->ref, &test->canvas, shading, &tally, &test->err),
              &test->err);
    return peer_did_the_work(&tally);
}

static void a_peer_that_skips_work_fails(void **state) {
    fixture *test = *state;
    aim(test, &(scene_frame){.camera = {.position = {3.5, 0.01, 0.02}, .yaw = 10}}, NULL);
    for (pt_shading asked = 0; asked < PT_SHADING_NONE; asked++) {
        for (pt_shading drawn = 0; drawn < PT_SHADING_NONE; drawn++) {
            draw(test, drawn);
            assert_int_equal(passes_as_peer(test, asked), asked == drawn);
        }
    }
    draw(test, PT_SHADING_NEAREST);
    for (uint32_t x = 0; x < SIZE.width; x++) test->canvas.pixels[x] = test->canvas.ids[x] = 0;
    assert_false(passes_as_peer(test, PT_SHADING_NEAREST));
    assert_false(passes_as_peer(test, PT_SHADING_NONE));
}

static void misuse_is_refused(void **state) {
    fixture *test = *state;
    pixel_tally tally = {0};
    pt_target other = test->canvas;
    other.size.width--;
    assert_int_equal(reference_check(test->ref, &other, &test->settings, &tally, NULL),
                     PT_BAD_ARGUMENT);
    other = (pt_target){.pixels = other.pixels, .size = SIZE};
    assert_int_equal(reference_check(test->ref, &other, &test->settings, &tally, NULL),
                     PT_BAD_ARGUMENT);
    const scene_frame outside = {.camera.position = {9, 9, 9}};
    assert_int_equal(reference_set_frame(test->ref, &outside, SIZE, NULL, NULL), PT_BAD_ARGUMENT);
    assert_int_equal(reference_draw(test->ref, &test->canvas, 0, NULL), PT_BAD_ARGUMENT);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_right_picture_passes_and_a_blank_one_does_not),
        TEST(another_polygon_passes_only_within_a_quarter_pixel),
        TEST(a_repair_passes_only_on_the_very_edge),
        TEST(a_cut_off_passes_only_past_a_limit),
        TEST(colours_are_held_to_their_tolerance),
        TEST(the_difference_image_marks_each_kind_of_fault),
        TEST(a_peer_that_skips_work_fails),
        TEST(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
