// pt_world_find_exit, in the hall of features.json: from (0, 0) to (8, 6), with a shut door at
// y = 1 to 2.5 and a grate at y = 3.5 to 5 in its east wall.
#include "scenes/catalog/catalog.h"
#include "tests/scratch.h"

#include <math.h>

static scene *hall;

static pt_exit exit_of(pt_vec3 origin, pt_vec3 direction) {
    pt_exit found;
    assert_true(pt_world_find_exit(hall->world, 0, origin, direction, &found));
    return found;
}

static pt_polygon_kind kind_east_of(double x, double y) {
    return hall->desc.polygons[exit_of((pt_vec3){x, y, 1.5}, (pt_vec3){1, 0, 0}).polygon].kind;
}

static void faces_in_one_plane_are_told_apart(void **state) {
    (void)state;
    assert_int_equal(kind_east_of(1, 2), PT_DOOR);
    assert_int_equal(kind_east_of(1, 3), PT_WALL);
    assert_int_equal(kind_east_of(1, 3.5), PT_GRATE);
    assert_int_equal(kind_east_of(8, 4), PT_GRATE);
}

static void the_distance_counts_from_the_origin_wherever_it_is(void **state) {
    (void)state;
    for (int x = -4; x <= 12; x += 4) {
        const pt_exit found = exit_of((pt_vec3){x, 3, 1.5}, (pt_vec3){2, 0, 0});
        assert_true(found.distance == (8 - x) / 2.0 && found.normal.x == -1);
    }
}

static void a_door_is_open_as_it_is_now(void **state) {
    (void)state;
    for (int open = 1; open >= 0; open--) {
        const scene_door_state door = {0, open};
        assert_int_equal(scene_pose(hall, &(scene_frame){.doors = &door, .door_count = 1}, NULL),
                         PT_OK);
        assert_int_equal(exit_of((pt_vec3){1, 2, 1.5}, (pt_vec3){1, 0, 0}).is_open, open);
    }
}

static void bad_arguments_find_nothing(void **state) {
    (void)state;
    const pt_vec3 inside = {1, 2, 1.5}, east = {1, 0, 0}, nowhere = {NAN, 0, 0};
    pt_exit found;
    assert_false(pt_world_find_exit(hall->world, hall->desc.cell_count, inside, east, &found));
    assert_false(pt_world_find_exit(hall->world, 0, inside, (pt_vec3){0, 0, 0}, &found));
    assert_false(pt_world_find_exit(hall->world, 0, inside, nowhere, &found));
    assert_false(pt_world_find_exit(hall->world, 0, nowhere, east, &found));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_in_one_plane_are_told_apart),
        cmocka_unit_test(the_distance_counts_from_the_origin_wherever_it_is),
        cmocka_unit_test(a_door_is_open_as_it_is_now),
        cmocka_unit_test(bad_arguments_find_nothing),
    };
    if (pt_scene_open(EXAMPLES "/features.json", NULL, &hall, NULL)) return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scene_destroy(hall);
    return failures;
}
