// Soups that are cut into cells. `test_picture_soups COUNT [FIRST_SEED]` tries more random ones.
#include "scenes/catalog/catalog.h"
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_soup.h"
#include "tests/testing.h"

#include <stdlib.h>

enum { CAMERAS_PER_SOUP = 8, MANY_CELLS = 500 };

static uint64_t soup_count = 16, first_seed = 1;

static shot random_shot(const soup_placement *placement, random_source *rng) {
    const double reach = random_below(rng, 4) ? 6 : 40; // Now and then from far outside.
    pt_vec3 eye;
    eye.x = 6 + random_between(rng, -reach, reach);
    eye.y = 6 + random_between(rng, -reach, reach);
    eye.z = 6 + random_between(rng, -reach, reach);
    shot taken = {.frame.camera.position = soup_place(placement, eye), .size = {96, 64}};
    pt_camera *camera = &taken.frame.camera;
    const pt_vec3 ahead = vec3_sub(soup_place(placement, (pt_vec3){6, 6, 6}), camera->position);
    camera->yaw = atan2_degrees(ahead.y, ahead.x) + random_between(rng, -10, 10);
    camera->pitch = atan2_degrees(ahead.z, vec3_length((pt_vec3){ahead.x, ahead.y, 0}));
    camera->fov = reach > 6 ? 30 : 100;
    taken.shading = random_below(rng, PT_SHADING_NONE + 1);
    return taken;
}

static void random_soups_keep_every_promise(void **state) {
    (void)state;
    static const uint32_t LIMITS[] = {MANY_CELLS, 7, MANY_CELLS, 40};
    uint64_t failures = 0, cells = 0;
    for (uint64_t seed = first_seed; seed < first_seed + soup_count; seed++) {
        soup_placement placement;
        fixture in = fixture_open(random_soup(seed, LIMITS[seed % 4], &placement));
        assert_true(in.source->desc.cell_count <= LIMITS[seed % 4]);
        cells += in.source->desc.cell_count;
        random_source rng = random_seeded(~seed);
        for (int i = 0; i < CAMERAS_PER_SOUP; i++) {
            const shot taken = random_shot(&placement, &rng);
            if (!scene_check_camera(in.source, &taken.frame.camera, NULL))
                failures += !fixture_check_all(&in, &taken);
        }
        fixture_close(&in);
    }
    assert_int_equal(failures, 0);
    assert_true(soup_count < 8 || cells > 10 * soup_count);
}

static scene *load(const char *name) {
    scene *loaded;
    pt_error err;
    expect_ok(pt_scene_open(name, NULL, &loaded, &err), &err);
    return loaded;
}

static void a_building_is_right_for_any_number_of_cells(void **state) {
    (void)state;
    const char *const names[] = {"building:detail=4,rooms=1,cells=1",
                                 "building:detail=4,rooms=1,cells=6",
                                 "building:detail=4,rooms=1,cells=4096"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        fixture in = fixture_open(load(names[i]));
        for (size_t frame = i; frame < in.source->frame_count; frame += 22) {
            const shot taken = shot_from(in.source->frames[frame].camera, (pt_size){96, 54});
            assert_true(fixture_check_all(&in, &taken));
        }
        fixture_close(&in);
    }
}

static void wings_enlarge_a_building_and_leave_its_views_alone(void **state) {
    (void)state;
    fixture small = fixture_open(load("building:detail=4,rooms=1,cells=1"));
    fixture large = fixture_open(load("building:detail=4,rooms=1,cells=1,wings=9"));
    assert_true(large.source->soup.count > 7 * small.source->soup.count);
    for (uint32_t frame = 0; frame < small.source->frame_count; frame++) {
        const pt_camera *camera = &small.source->frames[frame].camera;
        assert_memory_equal(camera, &large.source->frames[frame].camera, sizeof *camera);
        const shot taken = shot_from(*camera, (pt_size){64, 36});
        pt_target first = fixture_draw(&small, &taken, (pt_settings){0}, NULL);
        pt_target second = fixture_draw(&large, &taken, (pt_settings){0}, NULL);
        assert_true(canvas_differences(&first, first.pixels, second.pixels) <= 2); // Ties.
        canvas_destroy(&first);
        canvas_destroy(&second);
    }
    fixture_close(&small);
    fixture_close(&large);
}

// ---- Two rooms. The wall between them is at x = 6, and a red block stands in the far one. ----

typedef struct partition_wall {
    double opening; // Its width, about y = 6. It is as high as the room.
    bool has_fence, faces_away;
} partition_wall;

static scene *two_rooms(soup_placement placement, partition_wall wall, uint32_t max_cells) {
    soup_maker maker = soup_start(placement);
    const pt_vec3 up = {0, 0, 4}, half = {0, 6 - wall.opening / 2, 0};
    soup_add_block(&maker, (pt_vec3){0, 0, 0}, (pt_vec3){12, 12, 4});
    maker.one_sided = wall.faces_away;
    soup_add_rectangle(&maker, (pt_vec3){6, 0, 0}, half, up);
    soup_add_rectangle(&maker, (pt_vec3){6, 12 - half.y, 0}, half, up);
    maker.material = SOUP_FENCE;
    if (wall.has_fence)
        soup_add_rectangle(&maker, (pt_vec3){6, half.y, 0}, (pt_vec3){0, wall.opening, 0}, up);
    maker.material = SOUP_RED;
    maker.one_sided = true;
    soup_add_block(&maker, (pt_vec3){9, 2, 0}, (pt_vec3){10, 10, 3});
    return soup_finish(&maker, max_cells);
}

// With an odd width, the middle column of pixels looks through the narrowest opening.
static shot shot_at_the_wall(const soup_placement *placement, double yaw) {
    const pt_camera camera = {soup_place(placement, (pt_vec3){2.1, 6, 1.6}), yaw, -4, 0, 90};
    return shot_from(camera, (pt_size){97, 64});
}

static uint32_t red_pixels(fixture *in, const shot *taken) {
    pt_target canvas = fixture_draw(in, taken, (pt_settings){0}, NULL);
    uint32_t count = 0;
    for (uint32_t y = 0; y < canvas.size.height; y++)
        for (uint32_t x = 0; x < canvas.size.width; x++) {
            const uint32_t id = canvas.ids[y * canvas.stride + x] & ~PT_ID_REPAIRED;
            count += in->source->desc.polygons[id].material == SOUP_RED;
        }
    canvas_destroy(&canvas);
    return count;
}

static void nothing_is_culled_behind_gaps_fences_and_the_backs_of_walls(void **state) {
    (void)state;
    const partition_wall walls[] = {{.opening = 0.01},
                                    {.opening = 1, .has_fence = true},
                                    {.opening = 12},
                                    {.faces_away = true}};
    const soup_placement placement = soup_unmoved();
    const shot taken = shot_at_the_wall(&placement, 0);
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        fixture whole = fixture_open(two_rooms(placement, walls[i], 1));
        fixture cut = fixture_open(two_rooms(placement, walls[i], MANY_CELLS));
        assert_true(cut.source->desc.cell_count > 6);
        assert_true(fixture_check_all(&cut, &taken));
        assert_true(red_pixels(&cut, &taken) > 10);
        assert_int_equal(red_pixels(&cut, &taken), red_pixels(&whole, &taken));
        fixture_close(&whole);
        fixture_close(&cut);
    }
}

static void a_moved_soup_has_the_same_picture_and_about_as_many_cells(void **state) {
    (void)state;
    soup_placement moved[] = {soup_unmoved(), soup_unmoved(), soup_unmoved(), soup_unmoved()};
    moved[1].shift = (pt_vec3){500000, -5000000, 0};
    for (int i = 0; i < 3; i++) moved[2].turn.rows[i][i] = 1000;
    moved[3].turn = transform_rotation((pt_vec3){0, 0, 1}, 31);
    uint32_t first_cells = 0, first_red = 0;
    for (size_t i = 0; i < sizeof moved / sizeof *moved; i++) {
        moved[i].rounds = true;
        fixture in = fixture_open(two_rooms(moved[i], (partition_wall){.opening = 1}, MANY_CELLS));
        const shot taken = shot_at_the_wall(&moved[i], i == 3 ? 31 : 0);
        assert_true(fixture_check_all(&in, &taken));
        if (i == 0) {
            first_cells = in.source->desc.cell_count;
            first_red = red_pixels(&in, &taken);
        }
        assert_in_range(in.source->desc.cell_count, first_cells - 2, first_cells + 2);
        assert_int_equal(red_pixels(&in, &taken), first_red);
        fixture_close(&in);
    }
}

// A depth bias for details would bring the layer forward, once the wall was a cell's face.
static void a_layer_just_behind_a_wall_stays_hidden(void **state) {
    (void)state;
    soup_maker maker = soup_start(soup_unmoved());
    soup_add_block(&maker, (pt_vec3){0, 0, 0}, (pt_vec3){12, 12, 4});
    maker.material = SOUP_RED;
    soup_add_rectangle(&maker, (pt_vec3){12.0001, 5, 1}, (pt_vec3){0, 2, 0}, (pt_vec3){0, 0, 2});
    soup_add_rectangle(&maker, (pt_vec3){12.0001, 5, 1}, (pt_vec3){-0.01, 0, 0},
                       (pt_vec3){0, 0, 0.01});
    fixture in = fixture_open(soup_finish(&maker, MANY_CELLS));
    const shot taken = shot_at_the_wall(&maker.placement, 0);
    assert_true(fixture_check_all(&in, &taken));
    assert_int_equal(red_pixels(&in, &taken), 0);
    fixture_close(&in);
}

// Near where two such planes cross, a wide strip of one is within rounding of the other.
static void walls_in_nearly_parallel_planes_lose_nothing(void **state) {
    (void)state;
    soup_maker maker = soup_start(soup_unmoved());
    soup_add_rectangle(&maker, (pt_vec3){6, 4, 0}, (pt_vec3){0, 4, 0}, (pt_vec3){0, 0, 4});
    soup_add_rectangle(&maker, (pt_vec3){6, -92, 0}, (pt_vec3){0, 2, 0}, (pt_vec3){0, 0, 4});
    soup_add_rectangle(&maker, (pt_vec3){6.004, 47.8, 0}, (pt_vec3){0.004, 40, 0},
                       (pt_vec3){0, 0, 9});
    fixture in = fixture_open(soup_finish(&maker, MANY_CELLS));
    assert_true(in.source->desc.cell_count > 2);
    const shot taken = shot_at_the_wall(&maker.placement, 0);
    assert_true(fixture_check_all(&in, &taken));
    fixture_close(&in);
}

// ---- Builders with faults. The cut stays a valid world, which the engine draws rightly. ----

typedef enum cut_fault { NO_FAULT, LOSES_WALL, INVENTS_WALL, REPAINTS_WALL, MOVES_WALL } cut_fault;

static void spoil_face(const pt_world *world, pt_polygon *face, cut_fault fault) {
    const pt_vec3 middle = polygon_mean_point(face->points, face->point_count);
    const pt_vec3 normal = polygon_area_vector(face->points, face->point_count);
    if (middle.x != 6 || fabs(middle.y - 6) > 6 || fabs(middle.z - 2) > 2 || normal.x == 0) return;
    pt_location behind;
    assert_true(
        pt_world_locate(world, vec3_add_scaled(middle, vec3_normalize(normal), -0.01), &behind));
    if (face->kind == PT_WALL && fault == LOSES_WALL) {
        face->kind = PT_PORTAL;
        face->target = behind.cell;
        face->one_sided = true;
    } else if (face->kind == PT_PORTAL && fault == INVENTS_WALL) {
        face->kind = PT_WALL; // It looks just like the wall around it.
        face->material = SOUP_GREY;
        face->light = (float)(0.7 + 0.1);
    } else if (face->kind == PT_WALL && fault == REPAINTS_WALL) {
        face->material = SOUP_RED;
    } else if (face->kind == PT_WALL && fault == MOVES_WALL) {
        for (uint32_t i = 0; i < face->point_count; i++) ((pt_vec3 *)face->points)[i].x += 1e-6;
    }
}

static uint64_t wrong_pixels_with(cut_fault fault, pt_shading shading) {
    const soup_placement placement = soup_unmoved();
    scene *source = two_rooms(placement, (partition_wall){.opening = 1}, MANY_CELLS);
    pt_polygon *polygons = (pt_polygon *)source->desc.polygons;
    for (uint32_t i = 0; i < source->uncut.cells->details.first; i++)
        spoil_face(source->world, &polygons[i], fault);
    pt_error err;
    pt_world_destroy(source->world);
    expect_ok(pt_world_create(&source->desc, &source->world, &err), &err);
    fixture in = fixture_open(source);
    shot taken = shot_at_the_wall(&placement, 0);
    taken.shading = shading;
    const pixel_tally tally = fixture_check(&in, &taken, (pt_settings){0});
    fixture_close(&in);
    return wrong_pixels(&tally);
}

static void a_builder_that_loses_or_invents_a_wall_is_caught(void **state) {
    (void)state;
    const pt_shading shadings[] = {PT_SHADING_NEAREST, PT_SHADING_NONE};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(wrong_pixels_with(NO_FAULT, shadings[i]), 0);
        for (cut_fault fault = LOSES_WALL; fault <= MOVES_WALL; fault++)
            assert_true(wrong_pixels_with(fault, shadings[i]) > 200);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) soup_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_soups_keep_every_promise),
        cmocka_unit_test(a_building_is_right_for_any_number_of_cells),
        cmocka_unit_test(wings_enlarge_a_building_and_leave_its_views_alone),
        cmocka_unit_test(nothing_is_culled_behind_gaps_fences_and_the_backs_of_walls),
        cmocka_unit_test(a_moved_soup_has_the_same_picture_and_about_as_many_cells),
        cmocka_unit_test(a_layer_just_behind_a_wall_stays_hidden),
        cmocka_unit_test(walls_in_nearly_parallel_planes_lose_nothing),
        cmocka_unit_test(a_builder_that_loses_or_invents_a_wall_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
