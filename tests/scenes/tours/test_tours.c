#include "scenes/catalog/catalog.h"
#include "scenes/generators/chamber.h"
#include "scenes/tours/tour.h"
#include "tests/scenes/tours/crossing.h"
#include "tests/scratch.h"

#include <stdlib.h>

static pt_error err;

// Boxes in a row along X. Those that touch are open to each other.
static scene *tour_row(const box *boxes, uint32_t count, scene_tour_hints hints) {
    site place = {.builder = scene_builder_create()};
    site_add_cells(&place, count);
    for (uint32_t i = 0; i < count; i++) {
        chamber room = {.cell = i, .bounds = boxes[i], .decor.light = 1};
        if (i > 0 && boxes[i - 1].high.x == boxes[i].low.x)
            chamber_open(&room, WEST, boxes[i - 1], i - 1);
        if (i + 1 < count && boxes[i + 1].low.x == boxes[i].high.x)
            chamber_open(&room, EAST, boxes[i + 1], i + 1);
        chamber_build(&place, &room);
    }
    scene_hint_tour(place.builder, &hints);
    scene *toured;
    assert_succeeded(scene_builder_finish(place.builder, "row", &toured, &err), &err);
    scene_builder_destroy(place.builder);
    free(place.clouds);
    assert_int_equal(toured->frame_count, TOUR_FRAMES);
    assert_int_equal(first_frame_through_a_wall(toured), 0);
    return toured;
}

static uint32_t frames_within(const scene *toured, box bounds) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < toured->frame_count; i++) {
        const double x = toured->frames[i].camera.position.x;
        count += x > bounds.low.x && x < bounds.high.x;
    }
    return count;
}

static void a_single_cell_is_seen_from_many_places_at_any_scale(void **state) {
    (void)state;
    const double scales[] = {1e-3, 1, 1e5};
    for (int s = 0; s < 3; s++) {
        const double scale = scales[s];
        const box room = {{50 * scale, 0, 0}, {58 * scale, 6 * scale, 3 * scale}};
        scene *toured = tour_row(&room, 1, (scene_tour_hints){0});
        for (uint32_t i = 1; i < TOUR_FRAMES; i++)
            assert_true(vec3_distance(toured->frames[i].camera.position,
                                      toured->frames[i - 1].camera.position) > 0.01 * scale);
        scene_destroy(toured);
    }
}

static void a_walk_visits_the_hall_and_the_closet_at_eye_height(void **state) {
    (void)state;
    const box house[] = {
        {{0, 0, 0}, {30, 30, 9}}, {{30, 4, 0}, {36, 6, 2.2}}, {{36, 3, 0}, {39, 6, 2.5}}};
    scene *toured = tour_row(house, 3, (scene_tour_hints){.eye_height = 1.6});
    assert_true(frames_within(toured, house[0]) >= 16);
    assert_true(frames_within(toured, house[2]) >= 2);
    for (uint32_t i = 0; i < TOUR_FRAMES; i++) {
        assert_float_equal(toured->frames[i].camera.position.z, 1.6, 1e-6);
        assert_true(fabs(toured->frames[i].camera.pitch) <= 8.001);
    }
    scene_destroy(toured);
}

static void the_camera_looks_along_a_narrow_passage(void **state) {
    (void)state;
    const box passage = {{0, 0, 0}, {60, 2, 3}};
    scene *toured = tour_row(&passage, 1, (scene_tour_hints){.eye_height = 1.6});
    for (uint32_t i = 0; i < TOUR_FRAMES; i++)
        assert_true(fabs(cos_degrees(toured->frames[i].camera.yaw)) > 0.8);
    scene_destroy(toured);
}

static void a_walk_keeps_out_of_a_slit_and_survives_a_low_ceiling(void **state) {
    (void)state;
    const box rooms[] = {{{0, 0, 0}, {8, 8, 3}}, {{8, 0, 0}, {9, 8, 0.3}}, {{9, 0, 0}, {17, 8, 3}}};
    const scene_tour_hints hints = {.has_start = true, .start = {12, 4, 1}, .eye_height = 1.6};
    scene *toured = tour_row(rooms, 3, hints);
    assert_int_equal(frames_within(toured, rooms[2]), TOUR_FRAMES);
    scene_destroy(toured);
    scene_destroy(tour_row(&rooms[1], 1, hints));
}

static void a_disconnected_world_is_toured_from_its_start_unless_that_is_a_booth(void **state) {
    (void)state;
    box parts[7];
    const double lefts[] = {0, 10, 14, 20, 24, 28, 32};
    for (int i = 0; i < 7; i++) parts[i] = (box){{lefts[i], 0, 0}, {lefts[i] + 4, 4, 3}};
    const box pair = {{10, 0, 0}, {18, 0, 0}}, largest = {{20, 0, 0}, {36, 0, 0}};
    const struct {
        scene_tour_hints hints;
        box expected;
    } cases[] = {{{.has_start = false}, largest},
                 {{.has_start = true, .start = {11, 1, 1}}, pair},
                 {{.has_start = true, .start = {1, 1, 1}}, largest},
                 {{.has_start = true, .start = {-9, 1, 1}}, largest}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene *toured = tour_row(parts, 7, cases[i].hints);
        assert_int_equal(frames_within(toured, cases[i].expected), TOUR_FRAMES);
        scene_destroy(toured);
    }
}

static void the_seed_alone_decides_the_tour(void **state) {
    (void)state;
    const box room = {{0, 0, 0}, {8, 6, 3}};
    uint64_t hashes[3];
    for (uint64_t i = 0; i < 3; i++) {
        scene *toured = tour_row(&room, 1, (scene_tour_hints){.seed = i / 2});
        hashes[i] = scene_hash(toured);
        scene_destroy(toured);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], hashes[2]);
}

static uint32_t frames_within_sprites(const scene *toured) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < toured->frame_count; k++)
        for (uint32_t i = 0; i < toured->desc.sprite_count; i++) {
            const pt_sprite *sprite = &toured->desc.sprites[i];
            const pt_vec3 offset = vec3_sub(toured->frames[k].camera.position, sprite->position);
            count += offset.z > 0 && offset.z < sprite->height &&
                     hypot(offset.x, offset.y) < sprite->width / 2;
        }
    return count;
}

static void tours_of_freedoom_cover_ground_and_cross_no_wall(void **state) {
    (void)state;
    // The last starts in a room that only a teleporter leaves.
    const char *const maps[] = {"freedoom1.wad:E1M1", "freedoom2.wad:MAP12", "freedoom2.wad:MAP22"};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        scene *toured;
        assert_succeeded(pt_scene_open(maps[i], NULL, &toured, &err), &err);
        assert_int_equal(first_frame_through_a_wall(toured), 0);
        double length = 0;
        for (uint32_t k = 1; k < TOUR_FRAMES; k++)
            length += vec3_distance(toured->frames[k].camera.position,
                                    toured->frames[k - 1].camera.position);
        assert_true(length > 5000);
        assert_true(frames_within_sprites(toured) == 0);
        scene_destroy(toured);
    }
}

static void the_check_for_walls_notices_a_jump(void **state) {
    (void)state;
    scene *jumping;
    assert_succeeded(pt_scene_open("teleports", NULL, &jumping, &err), &err);
    assert_int_equal(first_frame_through_a_wall(jumping), 8);
    scene_destroy(jumping);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_cell_is_seen_from_many_places_at_any_scale),
        cmocka_unit_test(a_walk_visits_the_hall_and_the_closet_at_eye_height),
        cmocka_unit_test(the_camera_looks_along_a_narrow_passage),
        cmocka_unit_test(a_walk_keeps_out_of_a_slit_and_survives_a_low_ceiling),
        cmocka_unit_test(a_disconnected_world_is_toured_from_its_start_unless_that_is_a_booth),
        cmocka_unit_test(the_seed_alone_decides_the_tour),
        cmocka_unit_test(tours_of_freedoom_cover_ground_and_cross_no_wall),
        cmocka_unit_test(the_check_for_walls_notices_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
