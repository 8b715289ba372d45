// The checker's allowances for polygons, with a pixel on either side of each bound. checks.c has
// those for edges, cut-offs and filters.
#include "bench/verify/cell_table.h"
#include "bench/verify/overlaps.h"
#include "scenes/vector.h"
#include "tests/bench/verify/doctored.h"
#include "tests/testing.h"

#include <string.h>

static void depths_tie_within_two_millionths(void **state) {
    (void)state;
    const doctored_pixel behind = {30, 30, SECOND_PANEL, PT_DRAW_CLIPPED};
    assert_true(passes(cube_with((room[]){panel_at(2), panel_at(2 + 3e-6)}, 2), behind));
    assert_false(passes(cube_with((room[]){panel_at(2), panel_at(2 + 5e-6)}, 2), behind));
}

static void a_detail_beats_a_wall_only_by_its_bias(void **state) {
    (void)state;
    const doctored_pixel panel = {30, 30, FIRST_PANEL, PT_DRAW_CLIPPED};
    const doctored_pixel wall = {30, 30, EAST, PT_DRAW_CLIPPED};
    assert_false(passes(cube_with((room[]){panel_at(4)}, 1), wall));
    assert_true(passes(cube_with((room[]){panel_at(4 + 6e-5)}, 1), panel));
    assert_false(passes(cube_with((room[]){panel_at(4 + 8e-5)}, 1), panel));
}

// From here the bias reaches 1.2e-4 behind the wall, and rounding may move the cube's points by
// 8e-5.
// The gap is that at the pixel, where y is 0.37.
static bool wall_passes_before_panel(double gap, double slope) {
    pt_vec3 points[4];
    const pt_polygon panel = rectangle((double[]){4, -1, -1}, (double[]){4, 1, 1}, RED, points);
    for (int i = 0; i < 4; i++) points[i].x += gap + slope * (points[i].y - 0.37);
    scene_builder *builder = cube_with(NULL, 0);
    scene_add_detail(builder, 0, &panel);
    return scene_passes(rooms_finish(builder, (pt_camera){.position.x = -3.9}),
                        (doctored_pixel){30, 30, EAST, PT_DRAW_CLIPPED},
                        (pt_settings){.shading = PT_SHADING_NONE});
}

static void a_detail_must_hide_a_wall_unless_it_is_clearly_behind_it(void **state) {
    (void)state;
    assert_true(wall_passes_before_panel(8.5e-5, 0));
    assert_false(wall_passes_before_panel(7.5e-5, 0));
    assert_true(wall_passes_before_panel(2e-5, 2e-4));
    assert_false(wall_passes_before_panel(-2e-5, 2e-4));
}

// Two panels meet this many pixels right of the centres of column 31.
static scene_builder *seam_at(double pixels) {
    const double y = (0.5 - pixels) / 16;
    return cube_with((room[]){{{2, y, -1}, {2, 1, 1}, RED, 0}, {{2, -1, -1}, {2, y, 1}, RED, 0}},
                     2);
}

static void a_seam_is_open_for_a_thirty_second_of_a_pixel(void **state) {
    (void)state;
    const doctored_pixel repaired = {31, 30, FIRST_PANEL | PT_ID_REPAIRED, PT_DRAW_CLIPPED};
    assert_true(passes(seam_at(0.03), repaired));
    assert_false(passes(seam_at(0.033), repaired));
    const doctored_pixel hidden = {31, 30, EAST, PT_DRAW_CLIPPED};
    assert_true(passes(seam_at(0.03), hidden));
    assert_false(passes(seam_at(0.1), hidden));
}

// The east wall is two faces, with a crack between them that starts this many pixels right
// of the centres of column 31. A long cell allows a wide crack, and one more cell lies behind.
static scene_builder *cracked_wall(double pixels, double width_in_pixels) {
    const double y = (0.5 - pixels) / 8;
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &(room){{5, -4, -4}, {6, 4, 4}, BLUE, 0}, 1, NULL);
    const room sides[] = {
        {.low = {4, y, -4}, .high = {4, 4, 4}},
        {.low = {4, -4, -4}, .high = {4, y - width_in_pixels / 8, 4}},
        {.low = {-2000, -4, -4}, .high = {-2000, 4, 4}},
        {.low = {-2000, -4, -4}, .high = {4, -4, 4}},
        {.low = {-2000, 4, -4}, .high = {4, 4, 4}},
        {.low = {-2000, -4, -4}, .high = {4, 4, -4}},
        {.low = {-2000, -4, 4}, .high = {4, 4, 4}},
    };
    const uint32_t cell = scene_add_cell(builder, NULL);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        pt_vec3 points[4];
        const pt_polygon face = rectangle(sides[i].low, sides[i].high, GREY, points);
        scene_add_face(builder, cell, &face);
    }
    rooms_add_panel(builder, 0, &(room){{5.5, -4, -4}, {5.5, 4, 4}, RED, 0});
    return builder;
}

static void a_repair_is_excused_only_beside_a_crack_and_by_its_width(void **state) {
    (void)state;
    enum { LEFT_HALF = SIDE_COUNT + 1 };
    const doctored_pixel repaired = {31, 30, LEFT_HALF | PT_ID_REPAIRED, PT_DRAW_CLIPPED};
    assert_true(passes(cracked_wall(0.28, 0.2), repaired));
    assert_false(passes(cracked_wall(0.32, 0.2), repaired));
    assert_false(passes(cracked_wall(0.28, 0), repaired));
    const doctored_pixel elsewhere = {20, 30, LEFT_HALF | PT_ID_REPAIRED, PT_DRAW_CLIPPED};
    assert_false(passes(cracked_wall(0.28, 0.2), elsewhere));
}

static scene_builder *with_panel(scene_builder *builder, uint32_t cell) {
    const room panel = panel_at(2);
    rooms_add_panel(builder, cell, &panel);
    return builder;
}

// A closed room stands this far ahead. Its near edge is so many pixels left of the centres of
// column 31. Its faces have the first ids.
static scene_builder *room_behind_wall(double x, double pixels) {
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &(room){{x, (0.5 + pixels) * x / 32, -4}, {6, 4, 4}, BLUE, 0}, 1, NULL);
    rooms_add(builder, &CUBE, 1, NULL);
    return builder;
}

static void a_crack_behind_a_detail_excuses_a_repair_but_not_one_behind_a_wall(void **state) {
    (void)state;
    const doctored_pixel before_crack = {31, 30, (2 * SIDE_COUNT + 2) | PT_ID_REPAIRED,
                                         PT_DRAW_CLIPPED};
    assert_true(passes(with_panel(cracked_wall(0.28, 0.2), 1), before_crack));
    assert_false(passes(with_panel(cracked_wall(0.32, 0.2), 1), before_crack));
    const doctored_pixel before_wall = {31, 30, 2 * SIDE_COUNT | PT_ID_REPAIRED, PT_DRAW_CLIPPED};
    assert_true(passes(with_panel(room_behind_wall(4, 0), 1), before_wall));
    assert_false(passes(with_panel(room_behind_wall(5, 0), 1), before_wall));
}

static void a_face_that_is_turned_away_may_show_only_in_its_own_crack(void **state) {
    (void)state;
    const doctored_pixel back = {31, 30, WEST, PT_DRAW_CLIPPED};
    assert_true(passes_in_any_colour(room_behind_wall(4, 2e-5), back));
    assert_false(passes_in_any_colour(room_behind_wall(4, 1e-4), back));
    assert_false(passes_in_any_colour(room_behind_wall(4, -1e-4), back));
    assert_false(passes_in_any_colour(room_behind_wall(5, 0), back));
    const doctored_pixel front = {31, 30, SIDE_COUNT + 1, PT_DRAW_CLIPPED};
    assert_false(passes_in_any_colour(cracked_wall(0.1, 0.2), front));
}

// The floor is bent by 1e-5, and the rays of row 32 are level.
static bool bent_floor_passes_in_any_colour(double eye_height, uint32_t row) {
    scene_builder *builder = rooms_begin();
    const uint32_t cell = scene_add_cell(builder, NULL);
    for (room_side side = 0; side < SIDE_COUNT; side++) {
        room flat = {{-4, -4, -eye_height}, {4, 4, 4}, GREY, 0};
        flat.low[side / 2] = flat.high[side / 2] = (side % 2 ? flat.high : flat.low)[side / 2];
        pt_vec3 points[4];
        const pt_polygon face = rectangle(flat.low, flat.high, GREY, points);
        for (int i = 1; side == FLOOR && i < 4; i += 2) points[i].z -= 1e-5;
        scene_add_face(builder, cell, &face);
    }
    return scene_passes(rooms_finish(builder, (pt_camera){.pitch = atan2_degrees(0.5, 32)}),
                        (doctored_pixel){31, row, FLOOR, PT_DRAW_CLIPPED}, (pt_settings){0});
}

static void a_face_has_any_colour_only_if_the_eye_is_within_its_bend(void **state) {
    (void)state;
    assert_true(bent_floor_passes_in_any_colour(0.5e-5, 32));
    assert_false(bent_floor_passes_in_any_colour(1.5e-5, 32));
    assert_false(bent_floor_passes_in_any_colour(0.5e-5, 33));
}

// The green room is behind one portal, or behind three by way of the red ones. It opens into the
// blue room, whose mirror shows that opening again.
static bool black_passes(uint32_t depth, uint32_t column, pt_draw draw) {
    static const room ROOMS[] = {
        {{-1, -2, -4}, {2, 4, 4}, GREY, 0},           {{2, -2, -4}, {3, 0.5, 4}, RED, 0},
        {{3, -2, -4}, {4, 0.5, 4}, RED, 0},           {{2, 0.5, -4}, {5, 4, 4}, GREEN, 0},
        {{5, 0.5, -4}, {5.5, 4, 4}, BLUE, 1 << EAST},
    };
    return scene_passes(
        scene_of_rooms(ROOMS, 5, (pt_camera){0}), (doctored_pixel){column, 30, PT_ID_CUTOFF, draw},
        (pt_settings){.shading = PT_SHADING_NONE, .limits = &(pt_limits){depth, 8}});
}

static void what_is_drawn_whole_is_black_only_where_some_route_meets_the_limit(void **state) {
    (void)state;
    // The first ray passes one opening. The second passes four, and ends in the green room.
    enum { GREEN_WALL = 2, MIRRORED_GREEN_WALL = 15 };
    assert_true(black_passes(0, GREEN_WALL, PT_DRAW_WHOLE));
    assert_false(black_passes(1, GREEN_WALL, PT_DRAW_WHOLE));
    assert_true(black_passes(3, MIRRORED_GREEN_WALL, PT_DRAW_CLIPPED));
    assert_false(black_passes(4, MIRRORED_GREEN_WALL, PT_DRAW_CLIPPED));
    assert_true(black_passes(5, MIRRORED_GREEN_WALL, PT_DRAW_WHOLE));
    assert_false(black_passes(6, MIRRORED_GREEN_WALL, PT_DRAW_WHOLE));
}

// The far wall of the cell behind is hidden by a panel, which a walk never reaches.
static void what_is_drawn_whole_shows_only_through_a_hairline(void **state) {
    (void)state;
    assert_true(passes(cracked_wall(2e-5, 0), (doctored_pixel){31, 30, EAST, PT_DRAW_WHOLE}));
    assert_false(passes(cracked_wall(1e-4, 0), (doctored_pixel){31, 30, EAST, PT_DRAW_WHOLE}));
    assert_false(passes(cracked_wall(2e-5, 0), (doctored_pixel){31, 30, EAST, PT_DRAW_CLIPPED}));
}

static void cracks_are_measured_for_each_face_and_bounded(void **state) {
    (void)state;
    scene *cracked = rooms_finish(cracked_wall(0, 0.6), (pt_camera){.fov = 90});
    cell_table *cells = cell_table_create(&cracked->desc);
    const uint32_t left_half = cracked->desc.cells[1].faces.first;
    assert_true(fabs(cell_table_crack_width(cells, left_half) - 2 * 2e-5 * 2000) < 1e-6);
    assert_true(cell_table_crack_width(cells, left_half + 2) == 0);
    assert_true(cell_table_crack_width(cells, EAST) == 0);
    cell_table_destroy(cells);
    scene_destroy(cracked);
}

// The floor is a fan of triangles from a point that lies 5e-5 past the north wall.
static scene *overlapping_floor(pt_camera camera) {
    static const pt_vec3 RIM[] = {{-4, 4, -4}, {-4, -4, -4}, {4, -4, -4}, {4, 4, -4}};
    scene_builder *builder = rooms_begin();
    const uint32_t cell = scene_add_cell(builder, NULL);
    pt_vec3 points[4];
    for (room_side side = 0; side < SIDE_COUNT; side++) {
        room flat = CUBE;
        flat.low[side / 2] = flat.high[side / 2] = (side % 2 ? flat.high : flat.low)[side / 2];
        const pt_polygon face = rectangle(flat.low, flat.high, GREY, points);
        if (side != FLOOR) scene_add_face(builder, cell, &face);
    }
    for (int i = 0; i < 3; i++) {
        const pt_vec3 triangle[] = {{0, 4 + 5e-5, -4}, RIM[i], RIM[i + 1]};
        scene_add_face(builder, cell, &(pt_polygon){.points = triangle, .point_count = 3});
    }
    return rooms_finish(builder, camera);
}

static void an_overlap_at_a_t_junction_is_measured_at_its_widest(void **state) {
    (void)state;
    scene *overlapping = overlapping_floor((pt_camera){0});
    cell_table *cells = cell_table_create(&overlapping->desc);
    assert_true(fabs(cell_table_crack_width(cells, NORTH) - 1.5 * 5e-5) < 1e-7);
    cell_table_destroy(cells);
    scene_destroy(overlapping);
}

// The view runs along the north wall, and the overlap is a band in its middle.
static void an_overlap_seen_at_a_shallow_angle_excuses_only_repairs_near_it(void **state) {
    (void)state;
    const pt_camera camera = {{-3, 3.9, -3.5},
                              .yaw = atan2_degrees(0.1, 3),
                              .pitch = -atan2_degrees(0.5, hypot(3, 0.1)),
                              .fov = 0.01};
    fixture in = fixture_open(overlapping_floor(camera));
    const shot taken = shot_from(camera, SIZE);
    const pixel_tally tally = fixture_check(&in, &taken, (pt_settings){0});
    assert_true(tally.repaired > 200);
    assert_int_equal(wrong_pixels(&tally), 0);
    fixture_close(&in);
    const doctored_pixel beside = {20, 32, NORTH | PT_ID_REPAIRED, PT_DRAW_CLIPPED};
    assert_false(
        scene_passes(overlapping_floor(camera), beside, (pt_settings){.shading = PT_SHADING_NONE}));
}

static void the_eye_is_the_camera_unless_it_is_on_a_face(void **state) {
    (void)state;
    scene *cube = scene_of_rooms(&CUBE, 1, (pt_camera){.fov = 90});
    cell_table *cells = cell_table_create(&cube->desc);
    placed_eye eye;
    assert_true(cell_table_place_eye(cells, (pt_vec3){1, 2, 4 - 1e-8}, &eye));
    assert_true(vec3_distance(eye.position, (pt_vec3){1, 2, 4 - 1e-8}) == 0);
    assert_true(eye.error == 0);
    assert_true(cell_table_place_eye(cells, (pt_vec3){1, 2, 4}, &eye));
    assert_true(eye.position.z < 4 && vec3_distance(eye.position, (pt_vec3){1, 2, 4}) < 8e-9);
    assert_true(eye.error > 0 && eye.error < 1e-13);
    assert_true(cell_table_place_eye(cells, (pt_vec3){1, 2, 4 + 7e-5}, &eye));
    assert_false(cell_table_place_eye(cells, (pt_vec3){1, 2, 4 + 9e-5}, &eye));
    cell_table_destroy(cells);
    scene_destroy(cube);
}

// The east wall is a mirror, which shows a panel this far in front of it from behind.
static scene_builder *panel_before_mirror(double distance) {
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &(room){{-4, -4, -4}, {4, 4, 4}, GREY, 1 << EAST}, 1, NULL);
    pt_vec3 points[4];
    const double x = 4 - distance;
    pt_polygon panel = rectangle((double[]){x, -1, -1}, (double[]){x, 1, 1}, RED, points);
    panel.one_sided = true;
    scene_add_detail(builder, 0, &panel);
    return builder;
}

static void a_mirror_may_miss_only_what_lies_in_its_plane(void **state) {
    (void)state;
    const doctored_pixel far_wall = {30, 30, WEST, PT_DRAW_CLIPPED};
    assert_true(passes(panel_before_mirror(2e-4), far_wall));
    assert_false(passes(panel_before_mirror(3e-4), far_wall));
}

static cell_overlap overlap_with_cube(room other, double degrees) {
    const pt_transform turn = transform_rotation((pt_vec3){0, 0, 1}, degrees);
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &(room){{20, 0, 0}, {21, 1, 1}, GREY, 0}, 1, NULL);
    rooms_add(builder, &CUBE, 1, NULL);
    rooms_add(builder, &other, 1, &turn);
    scene *made = rooms_finish(builder, (pt_camera){.fov = 90});
    cell_overlap overlap;
    pt_error err;
    expect_ok(find_cell_overlap(made, &overlap, &err), &err);
    scene_destroy(made);
    return overlap;
}

static void cells_overlap_only_by_more_than_rounding(void **state) {
    (void)state;
    assert_false(overlap_with_cube((room){{3.9999, -1, -1}, {8, 1, 1}, GREY, 0}, 0).found);
    assert_true(overlap_with_cube((room){{3.998, -1, -1}, {8, 1, 1}, GREY, 0}, 0).found);
    assert_false(overlap_with_cube((room){{5.7, -3, -1}, {8, 3, 1}, GREY, 0}, 45).found);
    assert_true(overlap_with_cube((room){{5.6, -3, -1}, {8, 3, 1}, GREY, 0}, 45).found);
    assert_true(overlap_with_cube((room){{-9, -1, -1}, {9, 1, 1}, GREY, 0}, 10).found);
    assert_non_null(
        strstr(overlap_with_cube(CUBE, 0).description, "cell 1 and cell 2 share space"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_tie_within_two_millionths),
        cmocka_unit_test(a_detail_beats_a_wall_only_by_its_bias),
        cmocka_unit_test(a_detail_must_hide_a_wall_unless_it_is_clearly_behind_it),
        cmocka_unit_test(a_seam_is_open_for_a_thirty_second_of_a_pixel),
        cmocka_unit_test(a_repair_is_excused_only_beside_a_crack_and_by_its_width),
        cmocka_unit_test(what_is_drawn_whole_shows_only_through_a_hairline),
        cmocka_unit_test(cracks_are_measured_for_each_face_and_bounded),
        cmocka_unit_test(an_overlap_at_a_t_junction_is_measured_at_its_widest),
        cmocka_unit_test(an_overlap_seen_at_a_shallow_angle_excuses_only_repairs_near_it),
        cmocka_unit_test(the_eye_is_the_camera_unless_it_is_on_a_face),
        cmocka_unit_test(a_mirror_may_miss_only_what_lies_in_its_plane),
        cmocka_unit_test(a_crack_behind_a_detail_excuses_a_repair_but_not_one_behind_a_wall),
        cmocka_unit_test(a_face_that_is_turned_away_may_show_only_in_its_own_crack),
        cmocka_unit_test(a_face_has_any_colour_only_if_the_eye_is_within_its_bend),
        cmocka_unit_test(what_is_drawn_whole_is_black_only_where_some_route_meets_the_limit),
        cmocka_unit_test(cells_overlap_only_by_more_than_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
