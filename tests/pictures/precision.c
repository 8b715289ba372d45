// Scenes whose points were rounded, cameras close to faces, and other places where precision ends.
#include "scenes/catalog/catalog.h"
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const pt_size SIZE = {160, 120};

static void check_all_round(fixture *in) {
    shot taken = shot_from(in->source->frames[0].camera, SIZE);
    for (int i = 0; i < 4; i++, taken.frame.camera.yaw += 90)
        assert_true(fixture_check_all(in, &taken));
}

static void rounded_t_junctions_are_repaired_and_pass(void **state) {
    (void)state;
    for (int as_triangles = 0; as_triangles < 2; as_triangles++) {
        const pt_transform placement = tilted_at(1000, 20);
        fixture in = fixture_open(rounded_copy(two_windows(&placement), as_triangles));
        check_all_round(&in);
        assert_true(in.tally.repaired > 0);
        fixture_close(&in);
    }
}

static void cells_thinner_than_their_rounding_open_and_pass(void **state) {
    (void)state;
    static const double THICKNESSES[] = {1e-4, 2e-3, 1e-2};
    for (size_t i = 0; i < COUNT(THICKNESSES); i++) {
        for (int degrees = 10; degrees < 50; degrees += 7) {
            const double far = 30 + THICKNESSES[i];
            const room rooms[] = {{{0, 0, 0}, {30, 30, 30}, NOISE, 0},
                                  {{30, 5, 5}, {far, 25, 25}, RED, 0},
                                  {{far, 0, 0}, {60, 30, 30}, GREEN, 0}};
            const pt_transform placement = tilted_at(1000, degrees);
            scene_builder *builder = rooms_begin();
            rooms_add(builder, rooms, COUNT(rooms), &placement);
            const pt_camera camera = {transform_point(&placement, (pt_vec3){9, 14, 16}),
                                      .yaw = degrees};
            fixture in = fixture_open(rounded_copy(rooms_finish(builder, camera), false));
            const shot taken = shot_from(in.source->frames[0].camera, (pt_size){64, 48});
            assert_true(fixture_check_all(&in, &taken));
            pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
            assert_true(canvas_count(&canvas, PLAIN_COLORS[GREEN]) > 500);
            canvas_destroy(&canvas);
            fixture_close(&in);
        }
    }
}

// The panel is 0.4 high and 1 ahead, where a unit is 80 pixels, and the eye is at half its height.
static void an_eye_just_above_the_floor_of_a_huge_cell_stays_there(void **state) {
    (void)state;
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &(room){{-5000, -5000, 0}, {5000, 5000, 10000}, GREY, 0}, 1, NULL);
    rooms_add_panel(builder, 0, &(room){{4001, -0.5, 0}, {4001, 0.5, 0.4}, RED, 0});
    const shot taken = shot_from((pt_camera){.position = {4000, 0, 0.2}}, SIZE);
    fixture in = fixture_open(rooms_finish(builder, taken.frame.camera));
    assert_true(fixture_check_all(&in, &taken));
    pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    for (uint32_t y = 0; y < SIZE.height; y++)
        assert_int_equal(canvas.pixels[canvas_at(&canvas, 80, y)] == PLAIN_COLORS[RED],
                         y >= 60 - 16 && y < 60 + 16);
    canvas_destroy(&canvas);
    fixture_close(&in);
}

static pt_target draw_rooms(const room *rooms, uint32_t count, pt_camera camera) {
    const shot taken = shot_from(camera, SIZE);
    fixture in = fixture_open(scene_of_rooms(rooms, count, camera));
    const pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    fixture_close(&in);
    return canvas;
}

// This needs no reference: without the portal, nothing is near the eye that could move it.
static void an_eye_on_a_portal_sees_what_it_would_without_the_portal(void **state) {
    (void)state;
    static const room HALVES[] = {{{0, 0, 0}, {5, 5, 5}, NOISE, 0},
                                  {{5, 0, 0}, {10, 5, 5}, NOISE, 0}};
    static const room WHOLE = {{0, 0, 0}, {10, 5, 5}, NOISE, 0};
    const pt_camera camera = {{5, 0.05, 0.05}, .yaw = -31, .pitch = -23};
    pt_target on_portal = draw_rooms(HALVES, 2, camera), plain = draw_rooms(&WHOLE, 1, camera);
    assert_int_equal(canvas_differences(&plain, plain.pixels, on_portal.pixels), 0);
    canvas_destroy(&on_portal);
    canvas_destroy(&plain);
}

static void a_textured_floor_is_right_up_to_its_horizon(void **state) {
    (void)state;
    static const double HEIGHTS[] = {1e-6, 1e-4, 1e-2, 0.1}, PIXELS_BELOW[] = {0, 1e-3, 1e-2, 0.1};
    const room field = {{-5000, -5000, 0}, {5000, 5000, 10}, NOISE, 0};
    fixture in = fixture_open(scene_of_rooms(&field, 1, (pt_camera){.position.z = 1}));
    for (size_t i = 0; i < COUNT(HEIGHTS) * COUNT(PIXELS_BELOW); i++) {
        // The middle row is the first of a block, and lies that far below the horizon.
        const double pitch = -atan2_degrees(PIXELS_BELOW[i % 4], 960);
        shot taken = shot_from((pt_camera){{0.3, 0.7, HEIGHTS[i / 4]}, .yaw = 33, .pitch = pitch},
                               (pt_size){1920, 9});
        for (taken.shading = 0; taken.shading <= PT_SHADING_BILINEAR; taken.shading++)
            fixture_check(&in, &taken, (pt_settings){0});
    }
    assert_int_equal(wrong_pixels(&in.tally), 0);
    fixture_close(&in);
}

static void the_sky_is_right_in_a_frame_one_pixel_wide(void **state) {
    (void)state;
    static const pt_size SIZES[] = {{1, 16384}, {3, 5000}};
    scene *sky;
    pt_error err;
    expect_ok(pt_scene_open("sky", NULL, &sky, &err), &err);
    fixture in = fixture_open(sky);
    for (uint32_t frame = 0; frame < sky->frame_count; frame += 2)
        for (size_t i = 0; i < COUNT(SIZES); i++)
            fixture_check(&in, &(shot){.frame = sky->frames[frame], .size = SIZES[i]},
                          (pt_settings){0});
    assert_int_equal(wrong_pixels(&in.tally), 0);
    fixture_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounded_t_junctions_are_repaired_and_pass),
        cmocka_unit_test(cells_thinner_than_their_rounding_open_and_pass),
        cmocka_unit_test(an_eye_just_above_the_floor_of_a_huge_cell_stays_there),
        cmocka_unit_test(an_eye_on_a_portal_sees_what_it_would_without_the_portal),
        cmocka_unit_test(a_textured_floor_is_right_up_to_its_horizon),
        cmocka_unit_test(the_sky_is_right_in_a_frame_one_pixel_wide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
