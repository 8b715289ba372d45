// features.json is a hall from (0, 0) to (8, 6) and a yard beyond it up to x = 14. Between them are
// a shut door at y = 1 to 2.5 and a grate at y = 3.5 to 5. The hall has a teleport and a mirror.
#include "bench/viewer/state.h"
#include "scenes/base/random.h"
#include "scenes/catalog/catalog.h"
#include "scenes/formats/path.h"
#include "scenes/vector.h"
#include "tests/scratch.h"

#include <string.h>

static viewer_options options;
static viewer_state shown;

static void begin(const char *scene_name) {
    pt_error err;
    options = (viewer_options){0};
    assert_succeeded(pt_scene_open(scene_name, NULL, &options.source, &err), &err);
    assert_succeeded(pt_renderer_create(&(pt_options){.thread_count = 1}, &options.renderer, &err),
                     &err);
    assert_succeeded(viewer_state_begin(&shown, &options, &err), &err);
}

static void end(void) {
    assert_int_equal(viewer_state_end(&shown, NULL), PT_OK);
    pt_renderer_destroy(options.renderer);
    scene_destroy(options.source);
}

static int enter_hall(void **state) {
    begin(EXAMPLES "/features.json");
    return scratch_enter(state);
}

static int leave_hall(void **state) {
    end();
    return scratch_leave(state);
}

static void fly(double x, double y, double yaw, int quarters) {
    shown.fly.camera = (pt_camera){{x, y, 1.5}, yaw, 0, 0, 90};
    for (int i = 0; i < quarters; i++) fly_camera_move(&shown.fly, (pt_vec3){0.25, 0, 0});
}

static void assert_at(double x, double y, double yaw) {
    const pt_camera *camera = &shown.fly.camera;
    if (vec3_distance(camera->position, (pt_vec3){x, y, 1.5}) > 0.02 ||
        fabs(remainder(camera->yaw - yaw, 360)) + fabs(camera->pitch) + fabs(camera->roll) > 1e-6)
        fail_msg("at %g, %g with yaw %g", camera->position.x, camera->position.y, camera->yaw);
}

static void draw(void) {
    uint32_t pixels[32 * 16];
    pt_error err;
    assert_succeeded(
        viewer_state_draw(&shown, &(pt_target){.pixels = pixels, .size = {32, 16}}, NULL, &err),
        &err);
}

static void an_opening_lets_through_and_the_wall_beside_it_stops(void **state) {
    (void)state;
    fly(7, 4, 0, 8);
    assert_at(9, 4, 0);
    fly(7.1, 3, 0, 8);
    assert_at(8, 3, 0);
}

static void the_camera_slides_along_a_wall_into_the_corner(void **state) {
    (void)state;
    fly(1, 3, 225, 40);
    assert_at(0, 0, 225);
}

static void a_door_lets_through_only_while_open(void **state) {
    (void)state;
    fly(7.1, 2, 0, 8);
    assert_at(8, 2, 0);
    viewer_state_press(&shown, 'e');
    fly(7.1, 2, 0, 8);
    assert_at(9.1, 2, 0);
    viewer_state_press(&shown, 'e');
    fly(9.1, 2, 180, 8);
    assert_at(8, 2, 180);
}

static void a_teleport_moves_and_turns(void **state) {
    (void)state;
    fly(6, 1.1, 270, 8);
    assert_at(13.1, 3, 180);
}

static void in_a_mirror_the_picture_and_the_controls_are_flipped(void **state) {
    (void)state;
    fly(5, 5.1, 90, 8);
    assert_at(5, 4.9, 270);
    assert_true(shown.fly.mirrored);
    fly_camera_move(&shown.fly,
                    (pt_vec3){0, 1, 0}); // Right was +X before the mirror, and still is.
    assert_at(6, 4.9, 270);
}

static void a_mesh_is_flown_through_at_a_walkers_speed_in_any_unit(void **state) {
    (void)state;
    end();
    scratch_write("room.obj", "v 0 0 0\nv 9000 0 0\nv 9000 7000 0\nv 0 7000 0\n"
                              "v 0 0 3000\nv 9000 0 3000\nv 9000 7000 3000\nv 0 7000 3000\n"
                              "f 1 2 3 4\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n");
    begin("room.obj:up=z");
    assert_float_equal(shown.speed, 3200, 1);
    shown.fly.camera = (pt_camera){{8000, 3000, 1600}, 0, 0, 0, 90};
    fly_camera_move(&shown.fly, (pt_vec3){2000, 0, 0});
    assert_float_equal(shown.fly.camera.position.x, 10000, 1e-3);
}

static void no_flight_leaves_the_world(void **state) {
    (void)state;
    static const char *const scenes[] = {"honeycomb", "teleports", "freedoom1.wad:E1M1"};
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        begin(scenes[i]);
        int moves = 0;
        for (uint64_t step = 0; step < 2000; step++) {
            const pt_vec3 before = shown.fly.camera.position;
            const double chance = (double)(random_mix(step) % 200) - 100;
            fly_camera_turn(&shown.fly, chance, (double)(random_mix(~step) % 21) - 10);
            fly_camera_move(&shown.fly, vec3_scale((pt_vec3){0.3, 0, chance / 1000}, shown.speed));
            pt_location place;
            assert_true(pt_world_locate(options.source->world, shown.fly.camera.position, &place));
            moves += vec3_distance(before, shown.fly.camera.position) > shown.speed / 100;
        }
        assert_in_range(moves, 1000, 2000);
        end();
    }
}

static void every_setting_that_keys_reach_can_be_drawn(void **state) {
    (void)state;
    const pt_variant *first = shown.settings.variant;
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        for (const char *key = "mtomtov"; *key; key++) {
            viewer_state_press(&shown, *key);
            draw();
        }
        assert_int_equal(shown.settings.variant == first, i + 1 == pt_variant_count());
    }
}

static void a_recording_holds_each_move_and_replaces_no_file(void **state) {
    (void)state;
    scratch_write("path.csv", "kept");
    viewer_state_press(&shown, 'r');
    for (int i = 0; i < 6; i++) {
        fly(1, 3, 0, i / 2);
        draw();
    }
    viewer_state_press(&shown, 'r');
    camera_path path;
    pt_error err;
    assert_succeeded(camera_path_read("path-2.csv", &path, &err), &err);
    assert_int_equal(path.count, 3);
    assert_true(path.cameras[2].position.x == 1.5);
    char *old = scratch_read("path.csv");
    assert_string_equal(old, "kept");
    free(old);
    free(path.cameras);
}

static void a_recording_that_cannot_be_saved_is_kept(void **state) {
    (void)state;
    options.record_path = "later/walk.csv";
    viewer_state_press(&shown, 'r');
    draw();
    viewer_state_press(&shown, 'r');
    assert_non_null(strstr(shown.notice.message, "later/walk.csv"));
    scratch_write("later/other", "");
    viewer_state_press(&shown, 'r');
    assert_int_equal(scratch_count_entries("later"), 2);
}

#define hall_test(test) cmocka_unit_test_setup_teardown(test, enter_hall, leave_hall)

int main(void) {
    const struct CMUnitTest tests[] = {
        hall_test(an_opening_lets_through_and_the_wall_beside_it_stops),
        hall_test(the_camera_slides_along_a_wall_into_the_corner),
        hall_test(a_door_lets_through_only_while_open),
        hall_test(a_teleport_moves_and_turns),
        hall_test(in_a_mirror_the_picture_and_the_controls_are_flipped),
        hall_test(a_mesh_is_flown_through_at_a_walkers_speed_in_any_unit),
        cmocka_unit_test(no_flight_leaves_the_world),
        hall_test(every_setting_that_keys_reach_can_be_drawn),
        hall_test(a_recording_holds_each_move_and_replaces_no_file),
        hall_test(a_recording_that_cannot_be_saved_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
