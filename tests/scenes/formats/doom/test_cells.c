// The cells' shapes. That a map loads means that the engine found every cell convex and closed,
// and every opening matched.
#include "scenes/base/files.h"
#include "scenes/base/random.h"
#include "scenes/vector.h"
#include "tests/scenes/formats/doom/fixture.h"

#include <stdlib.h>
#include <string.h>

static const draft_side none = {0}, wall = {1, .middle = "BRICK"};

static void start_draft(int sector_count) {
    memset(&draft, 0, sizeof draft);
    for (int i = 0; i < sector_count; i++)
        draft.sectors[draft.sector_count++] =
            (draft_sector){8 * i, 128, "FLOOR", "CEILING", 160, 0};
}

static void start_room(int sector_count) {
    start_draft(sector_count);
    draft_add_box(&draft, (int[]){0, 0, 512, 512}, wall, none);
}

static void add_loop(const int (*corners)[2], int count) {
    for (int i = 0; i < count; i++) {
        const int *from = corners[i], *to = corners[(i + 1) % count];
        draft.lines[draft.line_count++] =
            (draft_line){from[0], from[1], to[0], to[1], .right = wall};
    }
}

static void expect_cells(uint32_t cell_count, uint32_t polygon_count, double area) {
    scene *world = load_draft();
    assert_int_equal(world->desc.cell_count, cell_count);
    assert_int_equal(world->desc.polygon_count, polygon_count);
    assert_near(floor_area(world), area);
    scene_destroy(world);
}

static void a_room_gets_the_fewest_cells_that_its_corners_allow(void **state) {
    (void)state;
    start_draft(1);
    const int cross[][2] = {{0, 64},    {0, 128},  {64, 128}, {64, 192}, {128, 192}, {128, 128},
                            {192, 128}, {192, 64}, {128, 64}, {128, 0},  {64, 0},    {64, 64}};
    add_loop(cross, 12);
    scene *world = load_draft();
    assert_int_equal(world->desc.cell_count, 3);
    assert_near(floor_area(world), 5 * 64 * 64);
    scene_destroy(world);

    start_room(1);
    draft_add_box(&draft, (int[]){192, 192, 320, 320}, none, wall);
    expect_cells(4, 4 * 6, 512 * 512 - 128 * 128);
}

static void aligned_walls_and_sectors_that_look_the_same_are_merged(void **state) {
    (void)state;
    start_room(2);
    draft.sectors[1] = draft.sectors[0];
    draft.sectors[1].tag = 7;
    draft_add_box(&draft, (int[]){100, 100, 200, 200}, (draft_side){.sector = 2},
                  (draft_side){.sector = 1});
    draft_line *rest = &draft.lines[draft.line_count++];
    *rest = draft.lines[0];
    draft.lines[0].y2 = rest->y1 = 100;
    expect_cells(1, 7, 512 * 512);
    rest->right.x_offset = 100 - 64;
    expect_cells(1, 6, 512 * 512);
}

static void a_self_referencing_sector_is_invisible(void **state) {
    (void)state;
    start_room(2);
    const draft_side bridge = {.sector = 2};
    draft_add_box(&draft, (int[]){100, 100, 400, 200}, bridge, bridge);
    expect_cells(1, 6, 512 * 512);
}

static void a_gap_in_a_wall_is_closed(void **state) {
    (void)state;
    start_room(1);
    draft.lines[0].y2 -= 16;
    expect_cells(1, 7, 512 * 512);
}

static void a_stray_wall_in_a_room_takes_no_floor_away(void **state) {
    (void)state;
    start_room(1);
    draft.lines[draft.line_count++] = (draft_line){100, 130, 400, 270, .right = wall};
    draft.lines[draft.line_count++] = (draft_line){50, 50, 50, 50, .right = wall};
    scene *world = load_draft();
    assert_near(floor_area(world), 512 * 512);
    scene_destroy(world);
}

static void a_round_room_may_have_more_corners_than_a_polygon(void **state) {
    (void)state;
    enum { CORNERS = 3 * PT_MAX_POINTS_PER_POLYGON };
    static int corners[CORNERS][2];
    for (int i = 0; i < CORNERS; i++) {
        corners[i][0] = (int)(32000 * cos_degrees(-360.0 * i / CORNERS));
        corners[i][1] = (int)(32000 * sin_degrees(-360.0 * i / CORNERS));
    }
    start_draft(1);
    add_loop((const int(*)[2])corners, CORNERS);
    scene *world = load_draft();
    assert_true(fabs(floor_area(world) / (M_PI * 32000 * 32000) - 1) < 1e-4);
    scene_destroy(world);
}

static void a_straight_wall_may_have_more_lines_than_a_cell_has_faces(void **state) {
    (void)state;
    enum { LINES = PT_MAX_FACES_PER_CELL + 100 };
    static int corners[LINES + 3][2] = {[LINES + 1] = {LINES, -100}, {0, -100}};
    for (int i = 0; i <= LINES; i++) corners[i][0] = i;
    start_draft(1);
    add_loop((const int(*)[2])corners, LINES + 3);
    scene *world = load_draft();
    assert_near(floor_area(world), 100 * LINES);
    scene_destroy(world);
}

static draft_side random_side(random_source *random) {
    const int sector = (int)random_below(random, (uint32_t)draft.sector_count + 1);
    return (draft_side){sector, .middle = random_below(random, 3) ? NULL : "BARS"};
}

// On a coarse grid, many lines overlap or meet in one point; on a fine one, they leave slivers.
static void draft_tangle(uint64_t seed) {
    random_source random = random_seeded(seed);
    const int step = (int[]){128, 32, 1}[seed % 3], shift = seed % 2 ? 30000 : 0;
    start_draft(5);
    draft.sectors[2].ceiling = 16;
    draft.sectors[3].ceiling_flat = draft.sectors[4].ceiling_flat = "F_SKY1";
    draft.sectors[4].ceiling = 200;
    draft_add_box(&draft, (int[]){shift - 64, -64, shift + 576, 576}, wall, none);
    draft_add_box(&draft, (int[]){shift - 64, 1000, shift + 576, 2000}, wall, none);
    for (uint32_t count = 1 + random_below(&random, 40); count > 0; count--) {
        int at[4];
        for (int i = 0; i < 4; i++)
            at[i] =
                step * (int)random_below(&random, 512 / (uint32_t)step + 1) + (i % 2 ? 0 : shift);
        draft_line *line = &draft.lines[draft.line_count++];
        *line = (draft_line){at[0], at[1], at[2], at[3], .right = random_side(&random)};
        line->left = random_side(&random);
    }
}

static void any_tangle_of_lines_gives_a_sealed_world(void **state) {
    (void)state;
    const char *asked = getenv("DOOM_TANGLES");
    const uint64_t count = asked ? strtoull(asked, NULL, 10) : 100;
    for (uint64_t seed = 0; seed < count; seed++) {
        draft_tangle(seed);
        const doom_source source = save_draft(FORMAT_DOOM);
        scene *world;
        pt_error err;
        if (try_load(&source, &world, &err)) fail_msg("seed %d: %s", (int)seed, err.message);
        scene_destroy(world);
    }
}

static void every_freedoom_map_loads_with_all_its_textures(void **state) {
    (void)state;
    size_t total = 0;
    for (int game = 0; game < 2; game++) {
        char *path;
        assert_int_equal(file_find(game ? "freedoom2.wad" : "freedoom1.wad", &path, NULL), PT_OK);
        arena names = {0};
        map_list maps = {0};
        assert_int_equal(map_list_read(path, &names, &maps, NULL), PT_OK);
        for (size_t i = 0; i < maps.count; i++, total++) {
            scene *world = load(&(doom_source){.path = path, .map = maps.items[i].name});
            assert_true(world->desc.sprite_count > 0);
            for (uint32_t j = 0; j < world->warning_count; j++)
                assert_null(strstr(world->warnings[j], "unknown"));
            scene_destroy(world);
        }
        array_free(&maps);
        arena_free(&names);
        free(path);
    }
    assert_int_equal(total, 68);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_gets_the_fewest_cells_that_its_corners_allow),
        cmocka_unit_test(aligned_walls_and_sectors_that_look_the_same_are_merged),
        cmocka_unit_test(a_self_referencing_sector_is_invisible),
        cmocka_unit_test(a_gap_in_a_wall_is_closed),
        cmocka_unit_test(a_stray_wall_in_a_room_takes_no_floor_away),
        cmocka_unit_test(a_round_room_may_have_more_corners_than_a_polygon),
        cmocka_unit_test(a_straight_wall_may_have_more_lines_than_a_cell_has_faces),
        cmocka_unit_test(any_tangle_of_lines_gives_a_sealed_world),
        cmocka_unit_test(every_freedoom_map_loads_with_all_its_textures),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
