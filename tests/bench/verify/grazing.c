// The checker's allowances for an eye that is on or next to a polygon's plane, with a pixel on
// either side of each bound.
#include "scenes/vector.h"
#include "tests/bench/verify/doctored.h"
#include "tests/testing.h"

// The eye is just above the floor, which is a teleport into the top of a blue room. The centres of
// row 32 are this many pixels above the floor's horizon.
// Close to the teleport, a ray that misses it would pass over the mirror at the room's far end.
static bool blue_room_passes(double pixels, uint32_t flags) {
    const pt_transform shift = transform_translation((pt_vec3){20, 0, 0});
    const double floor = -1e-6;
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &(room){{16, -4, -4}, {24, 4, floor}, BLUE, 1 << EAST}, 1, NULL);
    const uint32_t cell = scene_add_cell(builder, NULL);
    for (room_side side = 0; side < SIDE_COUNT; side++) {
        room flat = {{-4, -4, floor}, {4, 4, 4}, GREY, 0};
        flat.low[side / 2] = flat.high[side / 2] = (side % 2 ? flat.high : flat.low)[side / 2];
        pt_vec3 points[4];
        pt_polygon face = rectangle(flat.low, flat.high, GREY, points);
        if (side == FLOOR) {
            face.kind = PT_PORTAL;
            face.teleport = &shift;
        }
        scene_add_face(builder, cell, &face);
    }
    const pt_camera camera = {.pitch = atan2_degrees(0.5 + pixels, 32)};
    return scene_passes(rooms_finish(builder, camera),
                        (doctored_pixel){31, 32, WEST | flags, PT_DRAW_CLIPPED},
                        (pt_settings){.shading = PT_SHADING_NONE});
}

static void an_edge_on_teleport_shows_only_just_beyond_its_horizon(void **state) {
    (void)state;
    assert_true(blue_room_passes(0.24, 0));
    assert_false(blue_room_passes(0.26, 0));
    assert_true(blue_room_passes(0.03, PT_ID_REPAIRED));
    assert_false(blue_room_passes(0.033, PT_ID_REPAIRED));
}

static void a_polygon_may_be_left_out_only_if_its_plane_touches_the_eye(void **state) {
    (void)state;
    const doctored_pixel wall = {30, 30, EAST, PT_DRAW_CLIPPED};
    assert_true(passes(cube_with((room[]){panel_at(0.9e-12)}, 1), wall));
    assert_false(passes(cube_with((room[]){panel_at(1.1e-12)}, 1), wall));
}

// The camera lies in the middle of the floor and looks down, so a depth is the length of its step.
static bool longer_step_passes(double cell_width, double factor) {
    const room cell = {{-4, -cell_width / 2, 0}, {4, cell_width / 2, 8}, GREY, 0};
    fixture in = fixture_open(scene_of_rooms(&cell, 1, (pt_camera){.pitch = -90}));
    pt_target canvas = trace(&in, PT_SHADING_NONE);
    assert_int_equal(canvas.ids[canvas_at(&canvas, 30, 30)], FLOOR);
    canvas.depths[canvas_at(&canvas, 30, 30)] *= (float)factor;
    pixel_tally tally = {0};
    pt_error err;
    expect_ok(
        reference_check(in.ref, &canvas, &(pt_settings){.shading = PT_SHADING_NONE}, &tally, &err),
        &err);
    canvas_destroy(&canvas);
    fixture_close(&in);
    return wrong_pixels(&tally) == 0;
}

static void
the_step_off_a_face_is_uncertain_only_by_rounding_and_a_hundredth_at_most(void **state) {
    (void)state;
    assert_true(longer_step_passes(8, 1 + 5e-6));
    assert_false(longer_step_passes(8, 1 + 3e-5));
    assert_true(longer_step_passes(2e-3, 1.003));
    assert_false(longer_step_passes(2e-3, 1.005));
    assert_true(longer_step_passes(1e-4, 1.009));
    assert_false(longer_step_passes(1e-4, 1.011));
    assert_true(longer_step_passes(1e-4, 0.991));
    assert_false(longer_step_passes(1e-4, 0.989));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edge_on_teleport_shows_only_just_beyond_its_horizon),
        cmocka_unit_test(a_polygon_may_be_left_out_only_if_its_plane_touches_the_eye),
        cmocka_unit_test(the_step_off_a_face_is_uncertain_only_by_rounding_and_a_hundredth_at_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
