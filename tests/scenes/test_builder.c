#include "scenes/builder/builder.h"
#include "scenes/generators/generators.h"
#include "scenes/vector.h"
#include "tests/scratch.h"

static pt_error err;

// Side 0 to 5 of the unit cube that starts at `x`. Its light tells it from the others.
static void add_side(scene_builder *builder, uint32_t cell, double x, int side) {
    const double around[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    pt_vec3 points[4];
    for (int i = 0; i < 4; i++) {
        double at[3];
        at[side / 2] = side % 2;
        at[(side / 2 + 1) % 3] = around[i][0];
        at[(side / 2 + 2) % 3] = around[i][1];
        points[i] = (pt_vec3){x + at[0], at[1], at[2]};
    }
    const pt_mapping mapping = {{1, 0, 0, 0}, {0, 1, 0, 0}};
    scene_add_face(
        builder, cell,
        &(pt_polygon){
            .points = points, .point_count = 4, .mapping = &mapping, .light = (float)side / 8});
}

// Two closed cubes, a detail and an object, added in a jumble.
static scene_builder *two_cubes(void) {
    scene_builder *builder = scene_builder_create();
    scene_add_material(builder, &(pt_material){.color = 0x808080});
    const pt_transform identity = transform_identity();
    const pt_vec3 corners[] = {{0.25, 0.25, 0.25}, {0.75, 0.25, 0.25}, {0.25, 0.75, 0.25}};
    const pt_polygon triangle = {.points = corners, .point_count = 3, .light = 1};
    scene_add_object_polygon(builder, scene_add_object(builder, NULL, &identity), &triangle);
    const uint32_t left = scene_add_cell(builder, "left"), right = scene_add_cell(builder, NULL);
    scene_add_detail(builder, left, &triangle);
    for (int side = 0; side < 6; side++) {
        add_side(builder, right, 2, side);
        add_side(builder, left, 0, side);
    }
    scene_add_door(builder, &(pt_door){.open = true});
    scene_add_frame(builder, &(scene_frame){.camera.position = {0.5, 0.5, 0.5}});
    return builder;
}

static scene *finish(scene_builder *builder) {
    scene *made;
    assert_succeeded(scene_builder_finish(builder, "cubes", &made, &err), &err);
    scene_builder_destroy(builder);
    return made;
}

static uint64_t hash_of(scene_builder *builder) {
    scene *made = finish(builder);
    const uint64_t hash = scene_hash(made);
    scene_destroy(made);
    return hash;
}

static void assert_finish_refused(scene_builder *builder, const char *message) {
    scene *made;
    assert_refused(scene_builder_finish(builder, "cubes", &made, &err), &err, message);
    assert_null(made);
    scene_builder_destroy(builder);
}

static void each_owner_keeps_its_polygons_in_order(void **state) {
    (void)state;
    scene *made = finish(two_cubes());
    const pt_world_desc *desc = &made->desc;
    for (uint32_t cell = 0; cell < 2; cell++) {
        assert_int_equal(desc->cells[cell].faces.count, 6);
        for (uint32_t side = 0; side < 6; side++) {
            const pt_polygon *face = &desc->polygons[desc->cells[cell].faces.first + side];
            assert_true(face->light == (float)side / 8 && (face->points[0].x >= 2) == (cell == 1));
            assert_ptr_equal(face->mapping, desc->polygons[0].mapping);
        }
    }
    assert_int_equal(desc->polygons[desc->cells[0].details.first].point_count, 3);
    assert_int_equal(desc->objects[0].polygons.first, 13);
    assert_true(made->frame_count == 1 && made->frames[0].camera.fov == 90);
    scene_destroy(made);
}

static void the_hash_follows_order_and_frames(void **state) {
    (void)state;
    const uint64_t plain = hash_of(two_cubes());
    // Stored results are joined on it, so it must never change.
    assert_int_equal(plain, 0x654329a019d51128);
    uint64_t shuffled[3];
    for (uint64_t i = 0; i < 3; i++) {
        scene_builder *builder = two_cubes();
        scene_shuffle_polygons(builder, i / 2);
        shuffled[i] = hash_of(builder);
    }
    assert_true(shuffled[0] == shuffled[1] && shuffled[0] != shuffled[2] && shuffled[0] != plain);
    scene_builder *builder = two_cubes();
    scene_clear_frames(builder);
    scene_add_frame(builder, &(scene_frame){.camera = {{0.5, 0.5, 0.5}, .roll = 1e-9}});
    assert_int_not_equal(hash_of(builder), plain);
}

static void a_frame_changes_only_what_it_lists(void **state) {
    (void)state;
    scene_builder *builder = two_cubes();
    scene_add_frame(
        builder, &(scene_frame){{.position = {2.5, 0.5, 0.5}},
                                &(scene_door_state){0, false},
                                &(scene_object_state){0, transform_translation((pt_vec3){2, 0, 0})},
                                1,
                                1});
    scene *made = finish(builder);
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(scene_door_is_open(made, &made->frames[i], 0), i == 0);
        assert_true(scene_object_placement(made, &made->frames[i], 0).rows[0][3] == 2.0 * i);
    }
    scene_destroy(made);
}

static void a_bad_frame_is_named(void **state) {
    (void)state;
    const pt_camera good = {.position = {0.5, 0.5, 0.5}};
    const struct {
        scene_frame frame;
        const char *message;
    } cases[] = {
        {{.camera.position = {1.5, 0.5, 0.5}},
         "cubes: frame 1: the camera at (1.5, 0.5, 0.5) is in no cell"},
        {{.camera = {good.position, .yaw = NAN}}, "frame 1: the camera has an angle"},
        {{.camera = {good.position, .fov = 180}}, "frame 1: fov is 180"},
        {{good, &(scene_door_state){1, true}, .door_count = 1}, "frame 1: "},
        {{good, .objects = &(scene_object_state){.object = 0}, .object_count = 1}, "frame 1: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene_builder *builder = two_cubes();
        scene_add_frame(builder, &cases[i].frame);
        assert_finish_refused(builder, cases[i].message);
    }
}

static void the_first_failure_sticks(void **state) {
    (void)state;
    scene_builder *builder = two_cubes();
    scene_add_texture(builder, &(pt_texture){&(uint32_t){0}, 1 << 15, 1 << 15});
    assert_true(scene_builder_failed(builder));
    assert_int_equal(scene_add_cell(builder, NULL), 0);
    add_side(builder, 7, 0, 0);
    assert_finish_refused(builder, "cubes: more than 268435456 texels");

    builder = two_cubes();
    add_side(builder, 7, 0, 0);
    assert_finish_refused(builder, "there is no cell 7");
}

static void a_warning_stays_one_line(void **state) {
    (void)state;
    scene_builder *builder = two_cubes();
    scene_warn(builder, "unknown texture %s", "A\nB");
    scene *made = finish(builder);
    assert_int_equal(made->warning_count, 1);
    assert_string_equal(made->warnings[0], "unknown texture A?B");
    scene_destroy(made);
}

// Adds a frame to the scene `objects`, and finishes it.
static pt_status finish_with_object(scene_object_state moved, pt_error *failure) {
    generator_request request;
    scene_builder *builder = scene_builder_create();
    assert_succeeded(generator_parse("objects:side=3", &request, failure), failure);
    assert_succeeded(generator_build(&request, builder, failure), failure);
    scene_add_frame(
        builder,
        &(scene_frame){.camera.position = {0, 0, 1}, .objects = &moved, .object_count = 1});
    scene *made;
    const pt_status status = scene_builder_finish(builder, "objects", &made, failure);
    scene_destroy(made);
    scene_builder_destroy(builder);
    return status;
}

static void a_frame_places_objects_only_as_the_engine_allows(void **state) {
    (void)state;
    pt_error failure;
    const double allowed[] = {1e-20, 1e11}, refused[] = {0, 9e11, NAN};
    scene_object_state moved = {0, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    for (size_t i = 0; i < 2; i++) {
        moved.placement.rows[0][0] = allowed[i];
        assert_succeeded(finish_with_object(moved, &failure), &failure);
    }
    for (size_t i = 0; i < 3; i++) {
        moved.placement.rows[0][0] = refused[i];
        assert_refused(finish_with_object(moved, &failure), &failure, "frame 64: object 0");
    }
    moved.placement.rows[0][0] = 1;
    moved.object = 1000;
    assert_refused(finish_with_object(moved, &failure), &failure, "there is no object 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_places_objects_only_as_the_engine_allows),
        cmocka_unit_test(each_owner_keeps_its_polygons_in_order),
        cmocka_unit_test(the_hash_follows_order_and_frames),
        cmocka_unit_test(a_frame_changes_only_what_it_lists),
        cmocka_unit_test(a_bad_frame_is_named),
        cmocka_unit_test(the_first_failure_sticks),
        cmocka_unit_test(a_warning_stays_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
