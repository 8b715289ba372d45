// Inputs that are known to break portal renderers.
#include "scenes/catalog/catalog.h"
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const pt_size SMALL = {33, 25}, MEDIUM = {161, 121}; // Odd: the axes cross pixel centres.

static void expect_right(fixture *in, pt_camera camera, pt_size size) {
    const shot taken = shot_from(camera, size);
    assert_true(fixture_check_all(in, &taken));
}

static pt_camera own_camera(const fixture *in) { return in->source->frames[0].camera; }

static fixture open_generated(const char *name) {
    scene *made;
    pt_error err;
    expect_ok(pt_scene_open(name, NULL, &made, &err), &err);
    return fixture_open(made);
}

// Examines the shot, and counts the pixels of one of the plain colours.
static uint64_t pixels_of(fixture *in, const shot *taken, uint32_t material) {
    assert_true(fixture_check_all(in, taken));
    pt_target canvas = fixture_draw(in, taken, (pt_settings){0}, NULL);
    const uint64_t count = canvas_count(&canvas, PLAIN_COLORS[material]);
    canvas_destroy(&canvas);
    return count;
}

static pt_counters counters_of(fixture *in, const shot *taken, pt_settings settings) {
    pt_counters counters = {0};
    pt_target canvas = fixture_draw(in, taken, settings, &counters);
    canvas_destroy(&canvas);
    return counters;
}

static void an_eye_on_a_portal_or_just_beside_it(void **state) {
    (void)state;
    static const pt_vec3 SPOTS[] = {{6, 2, 2}, {6, 1, 2}, {6, 1, 1}}; // Plane, edge, corner.
    static const double OFFSETS[] = {0, 1e-6, -1e-6, 1e-3, -1e-3};
    fixture in = fixture_open(two_windows(NULL));
    for (size_t spot = 0; spot < COUNT(SPOTS); spot++) {
        for (size_t offset = 0; offset < COUNT(OFFSETS); offset++) {
            const pt_vec3 eye = vec3_add(SPOTS[spot], (pt_vec3){OFFSETS[offset], 0, 0});
            for (int yaw = 0; yaw < 360; yaw += 90)
                expect_right(&in, (pt_camera){.position = eye, .yaw = yaw}, SMALL);
        }
    }
    fixture_close(&in);
}

static void extreme_cameras(void **state) {
    (void)state;
    static const pt_camera CAMERAS[] = {
        {{1e-7, 4, 2}, .yaw = 180},
        {{1e-7, 4, 2}, .yaw = 90},
        {{1e-3, 1e-3, 1e-3}, .yaw = 45},
        {{1, 4, 2}, .pitch = 90},
        {{1, 4, 2}, .pitch = -90},
        {{1, 4, 2}, .roll = 90},
        {{1, 4, 2}, .roll = 180},
        {{1, 4, 2}, .roll = -37},
        {{1, 3, 3}, .fov = 1},
        {{5, 4, 2}, .fov = 170},
        {{5, 4, 2}, .yaw = 20, .pitch = 89.999, .roll = 45, .fov = 170},
    };
    fixture in = fixture_open(two_windows(NULL));
    for (size_t i = 0; i < COUNT(CAMERAS); i++) expect_right(&in, CAMERAS[i], MEDIUM);
    fixture_close(&in);
}

static void a_long_lens_magnifies_texels_a_million_from_the_eye(void **state) {
    (void)state;
    const room hall = {{0, 0, 0}, {40000, 40000, 40000}, .material = NOISE};
    const pt_camera camera = {{1, 2, 3}, .yaw = 41, .pitch = 33, .roll = 10, .fov = 0.002};
    fixture in = fixture_open(scene_of_rooms(&hall, 1, camera));
    shot taken = shot_from(camera, MEDIUM);
    assert_true(fixture_check_all(&in, &taken));
    taken.shading = PT_SHADING_BILINEAR;
    assert_true(fixture_check_all(&in, &taken));
    fixture_close(&in);
}

static void a_cell_seen_through_two_portals_shows_what_only_the_second_reveals(void **state) {
    (void)state;
    fixture in = fixture_open(two_windows(NULL));
    const shot taken = shot_from(own_camera(&in), MEDIUM);
    assert_true(pixels_of(&in, &taken, BLUE) > 100);
    fixture_close(&in);
}

static void a_ring_of_cells(void **state) {
    (void)state;
    static const room RING[] = {{{0, 0, 0}, {3, 1, 1}, RED, 0},
                                {{3, 0, 0}, {4, 3, 1}, GREEN, 0},
                                {{1, 3, 0}, {4, 4, 1}, BLUE, 0},
                                {{0, 1, 0}, {1, 4, 1}, NOISE, 0}};
    fixture in = fixture_open(scene_of_rooms(RING, 4, (pt_camera){.position = {0.5, 0.5, 0.5}}));
    for (int yaw = 0; yaw < 360; yaw += 45)
        expect_right(&in, (pt_camera){{0.5, 0.5, 0.5}, .yaw = yaw, .fov = 150}, SMALL);
    fixture_close(&in);
}

// A line of sight enters at most 63 cells, and every visit owns a pixel.
static void an_open_grid_along_its_diagonal_takes_work_bounded_by_pixels(void **state) {
    (void)state;
    enum { SIDE = 32 };
    static room cells[SIDE * SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            cells[y * SIDE + x] = (room){{x, y, 0}, {x + 1, y + 1, 1}, NOISE, 0};
    const shot taken = shot_from((pt_camera){{0.5, 0.5, 0.5}, .yaw = 45}, MEDIUM);
    fixture in = fixture_open(scene_of_rooms(cells, SIDE * SIDE, taken.frame.camera));
    assert_true(fixture_check_all(&in, &taken));
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        const pt_settings settings = {.variant = pt_variant_at(i), .draw = PT_DRAW_WHOLE};
        if (settings.variant->draws_whole)
            assert_true(counters_of(&in, &taken, settings).cell_visits < 2 * SIDE * 161 * 121);
    }
    fixture_close(&in);
}

static void the_end_of_a_corridor_4000_cells_long(void **state) {
    (void)state;
    enum { LENGTH = 4000 };
    static room cells[LENGTH];
    for (int x = 0; x < LENGTH; x++)
        cells[x] = (room){{x, 0, 0}, {x + 1, 2, 2}, x + 1 < LENGTH ? NOISE : BLUE, 0};
    const shot taken = shot_from((pt_camera){{0.5, 1, 1}, .fov = 1}, SMALL);
    fixture in = fixture_open(scene_of_rooms(cells, LENGTH, taken.frame.camera));
    assert_int_equal(pixels_of(&in, &taken, BLUE), 1);
    assert_int_equal(in.tally.cut_off, 0);
    fixture_close(&in);
}

// At 66 x 66 the wall at x = 33 has a unit to a pixel, with the centres at halves.
static void t_junctions_and_slivers_on_pixel_centres(void **state) {
    (void)state;
    static const room ROOMS[] = {
        {{-1, -30.5, -30.5}, {33, 30.5, 30.5}, NOISE, 0},
        {{33, -10.5, -10.5}, {40, 0.5, 0.5}, RED, 0},
        {{33, 0.5, -5.5}, {40, 0.500001, 8.5}, GREEN, 0},
        {{33, 0.500001, -7.5}, {33.001, 20.5, 3.5}, BLUE, 0},
        {{33.001, 0.500001, -7.5}, {99, 25.5, 13.5}, NOISE, 0},
    };
    fixture in = fixture_open(scene_of_rooms(ROOMS, COUNT(ROOMS), (pt_camera){.fov = 90}));
    for (int roll = 0; roll < 360; roll += 45)
        expect_right(&in, (pt_camera){.roll = roll}, (pt_size){66, 66});
    fixture_close(&in);
}

static pt_target draw_placed(double scale, double distance) {
    const pt_transform placement = {
        {{scale, 0, 0, distance}, {0, scale, 0, -distance}, {0, 0, scale, distance / 3}}};
    fixture in = fixture_open(two_windows(&placement));
    shot taken = shot_from(own_camera(&in), MEDIUM);
    taken.frame.camera.yaw = taken.frame.camera.roll = 11;
    assert_true(fixture_check_all(&in, &taken));
    const pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    fixture_close(&in);
    return canvas;
}

static void distance_from_the_origin_and_units_do_not_matter(void **state) {
    (void)state;
    static const double PLACES[][2] = {{1e3, 0}, {1e-3, 0}, {1, 1e6}, {1, 1e8}, {1e3, 1e10}};
    pt_target home = draw_placed(1, 0);
    for (size_t i = 0; i < COUNT(PLACES); i++) {
        pt_target away = draw_placed(PLACES[i][0], PLACES[i][1]);
        assert_in_range(canvas_differences(&home, home.ids, away.ids), 0, 4);
        canvas_destroy(&away);
    }
    canvas_destroy(&home);
}

// As an exporter that writes six digits leaves them, 300 units from the origin.
static void faces_that_rounding_has_bent(void **state) {
    (void)state;
    pt_transform tilt = transform_rotation(vec3_normalize((pt_vec3){1, 2, 3}), 20);
    tilt.rows[0][3] = tilt.rows[1][3] = 300;
    scene *exact =
        scene_of_rooms(&(room){{-2, -2, -2}, {2, 2, 2}, NOISE, 0}, 1, (pt_camera){.fov = 90});
    scene_builder *builder = rooms_begin();
    const uint32_t cell = scene_add_cell(builder, NULL);
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        pt_polygon face = exact->desc.polygons[side];
        pt_vec3 points[4];
        for (int i = 0; i < 4; i++) {
            const pt_vec3 fine = vec3_scale(transform_point(&tilt, face.points[i]), 1000);
            points[i] = vec3_scale((pt_vec3){round(fine.x), round(fine.y), round(fine.z)}, 0.001);
        }
        face.points = points;
        scene_add_face(builder, cell, &face);
    }
    scene_destroy(exact);
    fixture in = fixture_open(rooms_finish(builder, (pt_camera){{300, 300, 0}, .fov = 120}));
    expect_right(&in, own_camera(&in), MEDIUM);
    fixture_close(&in);
}

// The canvas notices a write outside the picture.
static void frames_of_every_size(void **state) {
    (void)state;
    static const pt_size SIZES[] = {{1, 1},   {321, 241}, {63, 63},   {65, 65},
                                    {15, 17}, {17, 15},   {16384, 1}, {1, 16384}};
    fixture in = fixture_open(two_windows(NULL));
    for (size_t i = 0; i < COUNT(SIZES); i++) expect_right(&in, own_camera(&in), SIZES[i]);
    const shot laptop = shot_from(own_camera(&in), (pt_size){1366, 768});
    const shot huge = shot_from(own_camera(&in), (pt_size){7680, 4320});
    fixture_check(&in, &laptop, (pt_settings){.draw = PT_DRAW_WHOLE});
    fixture_check(&in, &laptop, (pt_settings){0});
    fixture_check(&in, &huge, (pt_settings){0});
    assert_int_equal(wrong_pixels(&in.tally), 0);
    fixture_close(&in);
}

// The eye looks away from the cell that owns them, so no tile sees that cell.
static void details_objects_and_sprites_overhang_into_the_next_cell(void **state) {
    (void)state;
    static const room ROOMS[] = {{{0, 0, 0}, {4, 4, 4}, GREY, 0}, {{4, 0, 0}, {9, 4, 4}, GREY, 0}};
    scene_builder *builder = rooms_begin();
    rooms_add(builder, ROOMS, 2, NULL);
    rooms_add_panel(builder, 0, &(room){{1, 3, 1}, {8, 3, 1.5}, RED, 0});
    const pt_transform placement = transform_translation((pt_vec3){1, 3, 2});
    pt_vec3 points[4];
    const pt_polygon beam = rectangle((double[]){0, 0, 0}, (double[]){7, 0, 0.5}, GREEN, points);
    scene_add_object_polygon(builder, scene_add_object(builder, NULL, &placement), &beam);
    scene_add_sprite(builder, &(pt_sprite){{3.5, 3, 2.75}, 7, 0.5, BLUE, 1});
    const shot taken = shot_from((pt_camera){{6.5, 1, 2}, .yaw = 90, .fov = 70}, (pt_size){64, 64});
    fixture in = fixture_open(rooms_finish(builder, taken.frame.camera));
    for (uint32_t material = RED; material <= BLUE; material++)
        assert_true(pixels_of(&in, &taken, material) > 400);
    fixture_close(&in);
}

// A red panel is behind the eye on its left, and a blue room and box are behind the east wall.
static void the_overdraw_overlay_is_the_same_for_any_tile(void **state) {
    (void)state;
    fixture in = open_generated("clutter");
    const shot taken = shot_from(own_camera(&in), (pt_size){640, 360});
    pt_settings settings = {.overlay = PT_OVERLAY_OVERDRAW, .tile = {32, 32}};
    pt_target in_small_tiles = fixture_draw(&in, &taken, settings, NULL);
    settings.tile = (pt_size){640, 256};
    pt_target in_large_tiles = fixture_draw(&in, &taken, settings, NULL);
    assert_int_equal(
        canvas_differences(&in_small_tiles, in_small_tiles.pixels, in_large_tiles.pixels), 0);
    canvas_destroy(&in_small_tiles);
    canvas_destroy(&in_large_tiles);
    fixture_close(&in);
}

static fixture open_mirrored(uint32_t mirrors) {
    const room rooms[] = {{{0, -4, -4}, {8, 4, 4}, GREY, mirrors}};
    scene_builder *builder = rooms_begin();
    rooms_add(builder, rooms, 1, NULL);
    rooms_add(builder, &(room){{8, -4, -4}, {12, 4, 4}, BLUE, 0}, 1, NULL);
    rooms_add_panel(builder, 0, &(room){{1, 1, -1}, {1, 3, 1}, RED, 0});
    rooms_add_panel(builder, 0, &(room){{8.5, -3, -3}, {8.5, 3, 3}, BLUE, 0});
    return fixture_open(rooms_finish(builder, (pt_camera){.position = {4, 0, 0}}));
}

static void a_mirror_keeps_left_on_the_left_and_shows_nothing_from_behind(void **state) {
    (void)state;
    fixture in = open_mirrored(1 << EAST);
    const shot taken = shot_from(own_camera(&in), (pt_size){66, 66});
    assert_int_equal(pixels_of(&in, &taken, BLUE), 0);
    // The panel's image is 11 away, where a unit is 3 pixels.
    assert_int_equal(pixels_of(&in, &taken, RED), 6 * 6);
    pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    assert_int_equal(canvas.pixels[canvas_at(&canvas, 33 - 9, 30)], PLAIN_COLORS[RED]);
    canvas_destroy(&canvas);
    fixture_close(&in);
}

static void two_mirrors_in_a_corner(void **state) {
    (void)state;
    fixture in = open_mirrored(1 << EAST | 1 << NORTH);
    const shot taken = shot_from((pt_camera){{4, 0, 0}, .yaw = 45}, MEDIUM);
    assert_int_equal(pixels_of(&in, &taken, BLUE), 0);
    assert_true(pixels_of(&in, &taken, RED) > 0);
    assert_int_equal(in.tally.cut_off, 0);
    fixture_close(&in);
}

static void facing_mirrors_are_cut_off_in_black_and_counted(void **state) {
    (void)state;
    fixture in = open_mirrored(1 << EAST | 1 << WEST);
    shot taken = shot_from(own_camera(&in), (pt_size){60, 60});
    assert_int_equal(pixels_of(&in, &taken, BLUE), 0);
    // After one bounce the west mirror is 12 away: 20 x 20 pixels, less the panel's 5 x 6.
    taken.limits = &(pt_limits){PT_DEFAULT_DEPTH, 1};
    assert_true(fixture_check_all(&in, &taken));
    pt_counters counters = {0};
    pt_target canvas = fixture_draw(&in, &taken, (pt_settings){.tile = {64, 64}}, &counters);
    assert_int_equal(canvas_count(&canvas, 0xff000000), 20 * 20 - 5 * 6);
    assert_int_equal(counters.cutoffs, 1);
    canvas_destroy(&canvas);
    taken.limits = &(pt_limits){PT_DEFAULT_DEPTH, PT_MAX_BOUNCES};
    taken.size = SMALL;
    assert_true(fixture_check_all(&in, &taken));
    fixture_close(&in);
}

static void every_synthetic_scene(void **state) {
    (void)state;
    catalog scenes;
    pt_error err;
    expect_ok(catalog_expand((const char *[]){"synthetic"}, 1, &scenes, &err), &err);
    for (uint32_t i = 0; i < scenes.count; i++) {
        fixture in = open_generated(scenes.entries[i].argument);
        for (pt_shading shading = 0; shading <= PT_SHADING_NONE; shading++) {
            const scene_frame *frame = &in.source->frames[shading * in.source->frame_count / 4];
            assert_true(fixture_check_all(&in, &(shot){*frame, {96, 54}, shading, NULL}));
        }
        fixture_close(&in);
    }
    catalog_free(&scenes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_eye_on_a_portal_or_just_beside_it),
        cmocka_unit_test(extreme_cameras),
        cmocka_unit_test(a_long_lens_magnifies_texels_a_million_from_the_eye),
        cmocka_unit_test(a_cell_seen_through_two_portals_shows_what_only_the_second_reveals),
        cmocka_unit_test(a_ring_of_cells),
        cmocka_unit_test(an_open_grid_along_its_diagonal_takes_work_bounded_by_pixels),
        cmocka_unit_test(the_end_of_a_corridor_4000_cells_long),
        cmocka_unit_test(t_junctions_and_slivers_on_pixel_centres),
        cmocka_unit_test(distance_from_the_origin_and_units_do_not_matter),
        cmocka_unit_test(faces_that_rounding_has_bent),
        cmocka_unit_test(frames_of_every_size),
        cmocka_unit_test(details_objects_and_sprites_overhang_into_the_next_cell),
        cmocka_unit_test(a_mirror_keeps_left_on_the_left_and_shows_nothing_from_behind),
        cmocka_unit_test(the_overdraw_overlay_is_the_same_for_any_tile),
        cmocka_unit_test(two_mirrors_in_a_corner),
        cmocka_unit_test(facing_mirrors_are_cut_off_in_black_and_counted),
        cmocka_unit_test(every_synthetic_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
