// What the library refuses, and what it says.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static boxes source;

static int start_plain(void **state) {
    (void)state;
    boxes_plain(&source);
    return 0;
}

static void assert_says(pt_status status, const pt_error *error, const char *words) {
    assert_int_equal(status, PT_BAD_ARGUMENT);
    if (!strstr(error->message, words)) fail_msg("\"%s\" lacks \"%s\"", error->message, words);
}

static void assert_refused(const char *words) {
    pt_world *world;
    pt_error error;
    assert_says(pt_world_create(&source.desc, &world, &error), &error, words);
    assert_null(world);
    if (!strchr(error.message, ';') && !strstr(error.message, "outside 0 to 1"))
        fail_msg("\"%s\" names no remedy", error.message);
    boxes_plain(&source);
}

enum { HALL = BOX_FACES };

static void bad_faces_are_named(void **state) {
    (void)state;
    source.points[HALL + FLOOR][2].z = 0.05;
    assert_refused("cell 1 \"hall\", face 4 is bent");
    source.points[HALL + FLOOR][2] = (pt_vec3){5, 1, 0};
    assert_refused("face 4 is not a convex polygon");
    source.points[FLOOR][2] = (pt_vec3){0, 4, 0};
    source.points[FLOOR][3] = (pt_vec3){4, 4, 0};
    assert_refused("cell 0, face 4 is not a convex polygon");
    source.points[HALL + NORTH][0].y = NAN;
    assert_refused("face 3 has a coordinate that is not a number");
    source.polygons[HALL + EAST].target = 3;
    assert_refused("face 1 opens into a cell that does not exist");
    source.polygons[SOUTH].material = MATERIAL_COUNT;
    assert_refused("face 2 has a material that does not exist");
    source.polygons[SOUTH].light = 1.5F;
    assert_refused("light outside 0 to 1");
    source.polygons[SOUTH].point_count = 2;
    assert_refused("fewer than 3 points");
}

static void bad_cells_are_named(void **state) {
    (void)state;
    source.cells[1].faces.count--;
    assert_refused("the cell is not closed");
    source.cells[0].faces.count = 4; // A tube, whose faces' areas do cancel.
    assert_refused("the cell is not closed");
    source.points[SOUTH][2].z = source.points[SOUTH][3].z = 3.95;
    assert_refused("the cell is not closed");
    source.points[SOUTH][0].y = source.points[SOUTH][1].y = source.points[SOUTH][2].y =
        source.points[SOUTH][3].y = 1;
    assert_refused("cell 0, face 2 has parts of the cell on both sides");
    source.cells[1].faces.first--;
    assert_refused("already has an owner");
    source.desc.cell_count = 0;
    assert_refused("no cells");
}

static void openings_must_meet(void **state) {
    (void)state;
    for (uint32_t i = 2 * BOX_FACES; i < 3 * BOX_FACES; i++)
        for (int j = 0; j < 4; j++) source.points[i][j].y += 0.05;
    assert_refused("cell 1 \"hall\", face 1 does not match the opening in cell 2");
    source.polygons[HALL + WEST].kind = PT_WALL;
    assert_refused("cell 0, face 1 has no opening back from cell 1");
    source.polygons[HALL + WEST].kind = PT_WALL;
    source.polygons[EAST].one_sided = true;
    pt_world_destroy(boxes_compile(&source));
    source.polygons[EAST].target = 2;
    assert_refused("cell 0, face 1 does not touch cell 2");
    source.polygons[EAST].teleport = &(pt_transform){{{1, 0, 0, 9}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert_refused("puts it outside cell 1");
    source.polygons[EAST].teleport = &(pt_transform){{{2, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert_refused("not a rigid motion");
    source.polygons[EAST].teleport = &(pt_transform){{{1, 0, 0, 4}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert_refused("makes it lead out of cell 1");
}

// Makes one triangle of a portal a wall, in the polygon `wall`.
static void wall_up_half(uint32_t portal, uint32_t wall, int corner) {
    pt_vec3 square[4];
    for (int i = 0; i < 4; i++) square[i] = source.points[portal][(corner + i) % 4];
    source.polygons[wall] = (pt_polygon){.points = source.points[wall], .point_count = 3};
    source.polygons[portal].point_count = 3;
    for (int i = 0; i < 3; i++) {
        source.points[wall][i] = square[i];
        source.points[portal][i] = square[(i + 2) % 4];
    }
}

static void openings_of_one_size_and_extent_must_still_meet(void **state) {
    (void)state;
    enum { LAST = 2 * BOX_FACES };
    for (int corner = 0; corner <= 2; corner += 2) {
        boxes_plain(&source);
        // The first cell gives way to the hall's extra wall.
        source.cells[0] = (pt_cell){.faces = {HALL - 1, BOX_FACES + 1}};
        source.cells[1] = (pt_cell){.faces = {LAST, BOX_FACES + 1}};
        source.desc.cell_count = 2;
        source.desc.polygon_count++;
        source.polygons[HALL + WEST].kind = PT_WALL;
        source.polygons[HALL + EAST].target = 1;
        source.polygons[LAST + WEST].target = 0;
        wall_up_half(HALL + EAST, HALL - 1, 0);
        wall_up_half(LAST + WEST, LAST + BOX_FACES, corner);
        if (corner == 0)
            pt_world_destroy(boxes_compile(&source));
        else
            assert_refused("does not match the opening");
    }
}

static double six_digits(double value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.6g", value);
    return strtod(text, NULL);
}

static void a_tilted_world_rounded_to_six_digits_is_accepted(void **state) {
    (void)state;
    const double scales[] = {1e-3, 1, 7, 1e3};
    for (int s = 0; s < 4; s++) {
        boxes_plain(&source);
        for (uint32_t i = 0; i < source.desc.polygon_count; i++)
            for (pt_vec3 *p = source.points[i]; p != source.points[i] + 4; p++)
                *p = (pt_vec3){six_digits(scales[s] * (100 + (2 * p->x - 3 * p->y + 6 * p->z) / 7)),
                               six_digits(scales[s] * (6 * p->x + 2 * p->y - p->z) / 7),
                               six_digits(scales[s] * (-3 * p->x + 6 * p->y + 2 * p->z) / 7)};
        pt_world_destroy(boxes_compile(&source));
    }
}

static void a_point_on_a_face_moves_a_little_into_its_cell(void **state) {
    (void)state;
    pt_world *world = boxes_compile(&source);
    pt_location found;
    assert_true(pt_world_locate(world, (pt_vec3){5, 1, 3}, &found));
    assert_true(found.cell == 1 && found.eye.x == 5 && found.eye.y == 1 && found.eye.z == 3);
    assert_true(pt_world_locate(world, (pt_vec3){4, 0, 0}, &found));
    assert_int_equal(found.cell, 0);
    assert_true(found.eye.x < 4 && found.eye.x > 4 - 4e-9 && found.eye.z > 0 && found.eye.z < 4e-9);
    assert_true(pt_world_locate(world, (pt_vec3){3, 1, 1e-8}, &found));
    assert_true(found.eye.x == 3 && found.eye.y == 1 && found.eye.z == 1e-8);
    assert_true(pt_world_locate(world, (pt_vec3){2, 2, -1e-6}, &found));
    assert_true(found.eye.z > 0 && found.eye.z < 4e-9);
    assert_false(pt_world_locate(world, (pt_vec3){5, 4.01, 3}, &found));
    assert_false(pt_world_locate(world, (pt_vec3){NAN, 1, 1}, &found));
    pt_world_destroy(world);
}

static void bad_frames_and_changes_are_refused(void **state) {
    (void)state;
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    pt_renderer *renderer;
    pt_error error;
    assert_says(pt_renderer_create(&(pt_options){.thread_count = 5000}, &renderer, &error), &error,
                "5000");
    assert_int_equal(pt_renderer_create(NULL, &renderer, NULL), PT_OK);
    uint32_t pixels[4];
    const pt_frame good = {
        .world = world, .camera.position = {1, 1, 1}, .target = {.pixels = pixels, .size = {2, 2}}};
    assert_int_equal(pt_render(renderer, &good, NULL), PT_OK);
    pt_frame bad[] = {good, good, good, good, good, good, good, good};
    const char *const words[] = {
        "in no cell",    "field of view", "size is 0x2",         "stride",
        "tile is 24x16", "no pixels",     "cannot draw clipped", "depth of 20000"};
    bad[0].camera.position.x = -1;
    bad[1].camera.fov = 180;
    bad[2].target.size.width = 0;
    bad[3].target.stride = 1;
    bad[4].settings.tile = (pt_size){24, 16};
    bad[5].target.pixels = NULL;
    bad[6].settings.variant = pt_variant_find("scissor");
    bad[7].settings.limits = &(pt_limits){20000, 1};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        assert_says(pt_render(renderer, &bad[i], &error), &error, words[i]);
    bad[0] = good;
    bad[0].settings.isa = pt_isa_supported(PT_ISA_NEON) ? PT_ISA_AVX2 : PT_ISA_NEON;
    assert_int_equal(pt_render(renderer, &bad[0], NULL), PT_UNSUPPORTED_ISA);
    assert_says(pt_world_set_door(world, 1, true, &error), &error, "no door 1");
    assert_says(pt_world_place_object(world, 0, &(pt_transform){0}, &error), &error, "invertible");
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(bad_faces_are_named, start_plain),
        cmocka_unit_test_setup(bad_cells_are_named, start_plain),
        cmocka_unit_test_setup(openings_must_meet, start_plain),
        cmocka_unit_test(openings_of_one_size_and_extent_must_still_meet),
        cmocka_unit_test(a_tilted_world_rounded_to_six_digits_is_accepted),
        cmocka_unit_test_setup(a_point_on_a_face_moves_a_little_into_its_cell, start_plain),
        cmocka_unit_test(bad_frames_and_changes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
