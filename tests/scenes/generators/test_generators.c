#include "scenes/generators/generators.h"
#include "scenes/vector.h"
#include "tests/scenes/tours/crossing.h"
#include "tests/scratch.h"

#include <stdlib.h>
#include <string.h>

static pt_error err;

static scene *build(const generator_request *request) {
    scene_builder *builder = scene_builder_create();
    scene *built;
    assert_succeeded(generator_build(request, builder, &err), &err);
    assert_succeeded(scene_builder_finish(builder, request->generator->name, &built, &err), &err);
    scene_builder_destroy(builder);
    return built;
}

static scene *generate(const char *text) {
    generator_request request;
    assert_succeeded(generator_parse(text, &request, &err), &err);
    return build(&request);
}

static uint32_t count_kind(const scene *source, pt_polygon_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->desc.polygon_count; i++)
        count += source->desc.polygons[i].kind == kind;
    return count;
}

static void names_become_canonical(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"maze", "maze"},
        {"maze:", "maze"},
        {"maze:rooms=400,seed=1", "maze"},
        {"maze:wings=2,seed=3,panels=04", "maze:panels=4,seed=3,wings=2"},
        {"Grid: Side = 8 ,", "grid:side=8"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        generator_request request;
        assert_succeeded(generator_parse(cases[i][0], &request, &err), &err);
        char *name = generator_canonical_name(&request);
        assert_string_equal(name, cases[i][1]);
        free(name);
    }
}

static void bad_parameters_are_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"mazes", "no such generator"},
        {"maze:room=4", "\"room\"; maze takes rooms, wings, panels, seed, shuffle"},
        {"maze:rooms", "expected name=value"},
        {"maze:rooms=0", "from 1 to 3000000"},
        {"maze:rooms=-1", "rooms is \"-1\""},
        {"maze:rooms=1.5", "whole number"},
        {"maze:seed=4294967296", "whole number"},
        {"maze:seed=1,seed=1", "twice"},
    };
    generator_request request;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(generator_parse(cases[i][0], &request, &err), &err, cases[i][1]);

    const char *const huge[] = {"maze:rooms=3000000,wings=10000,panels=256",
                                "grid:side=2048,panels=512"};
    for (size_t i = 0; i < 2; i++) {
        assert_succeeded(generator_parse(huge[i], &request, &err), &err);
        scene_builder *builder = scene_builder_create();
        assert_refused(generator_build(&request, builder, &err), &err, "the limit is");
        scene_builder_destroy(builder);
    }
}

static uint64_t check_and_hash(const generator_request *request) {
    scene *built = build(request);
    assert_int_equal(built->frame_count, 64);
    if (strcmp(request->generator->name, "teleports") != 0)
        assert_int_equal(first_frame_through_a_wall(built), 0);
    const uint64_t hash = scene_hash(built);
    scene_destroy(built);
    return hash;
}

static void every_generator_repeats_itself_and_heeds_every_parameter(void **state) {
    (void)state;
    for (uint32_t i = 0; i < generator_count(); i++) {
        generator_request defaults;
        assert_succeeded(generator_parse(generator_at(i)->name, &defaults, &err), &err);
        const uint64_t hash = check_and_hash(&defaults);
        assert_int_equal(check_and_hash(&defaults), hash);
        const generator_parameter *parameter;
        for (uint32_t k = 0; (parameter = generator_parameter_at(generator_at(i), k)); k++) {
            // The best number of cells for a soup may be 1. test_partition tries this parameter.
            if (parameter->min == 0 && strcmp(parameter->name, "cells") == 0) continue;
            generator_request changed = defaults;
            changed.values[k] = parameter->min + (parameter->min == parameter->default_value);
            assert_int_not_equal(check_and_hash(&changed), hash);
        }
    }
}

static void sizes_are_as_asked(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint32_t cells, portals, polygons; // 0 polygons: any number.
    } cases[] = {
        {"room:panels=7", 1, 0, 42},
        {"corridor:cells=4000", 4000, 2 * 3999, 0},
        {"maze:rooms=1000", 1000, 2 * 999, 0}, // A tree.
        {"maze:rooms=21", 22, 2 * 21, 0},
        {"grid:side=5,panels=3", 25, 80, 80 + 3 * 70},
        {"grid:side=5,open=0", 25, 0, 150},
        {"pillars:columns=3,rows=2", 3 + 8, 4 * 8, 0},
        {"honeycomb:side=3,open=0", 54, 2 * 53, 0},
        {"clutter:details=1001", 9, 24, 54 + 1001},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene *built = generate(cases[i].text);
        assert_int_equal(built->desc.cell_count, cases[i].cells);
        assert_int_equal(count_kind(built, PT_PORTAL), cases[i].portals);
        if (cases[i].polygons) assert_int_equal(built->desc.polygon_count, cases[i].polygons);
        scene_destroy(built);
    }
}

static void each_feature_is_in_its_scene(void **state) {
    (void)state;
    scene *built = generate("mirrors:side=3,mirrors=3");
    assert_int_equal(count_kind(built, PT_MIRROR), 9 * 4);
    scene_destroy(built);

    built = generate("doors");
    assert_int_equal(count_kind(built, PT_DOOR), 2 * built->desc.door_count);
    for (uint32_t door = 0; door < built->desc.door_count; door++) {
        uint32_t open = 0;
        for (uint32_t i = 0; i < 64; i++)
            open += scene_door_is_open(built, &built->frames[i], door);
        assert_true(open > 8 && open < 56);
    }
    scene_destroy(built);

    built = generate("objects");
    const pt_transform first = scene_object_placement(built, &built->frames[0], 0);
    const pt_transform later = scene_object_placement(built, &built->frames[5], 0);
    assert_true(first.rows[0][3] != later.rows[0][3]);
    scene_destroy(built);

    built = generate("grates");
    assert_true(count_kind(built, PT_GRATE) > 0 && built->desc.sprite_count > 0);
    scene_destroy(built);

    built = generate("lightmaps");
    for (uint32_t i = 0; i < built->desc.polygon_count; i++)
        assert_true(built->desc.polygons[i].kind != PT_WALL || built->desc.polygons[i].light_map);
    scene_destroy(built);
}

enum { WIDTH = 160, HEIGHT = 90 };

typedef struct picture {
    uint32_t pixels[WIDTH * HEIGHT];
    pt_counters counters;
} picture;

static void draw(const scene *source, uint32_t frame, picture *out) {
    pt_renderer *renderer;
    assert_succeeded(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, &err), &err);
    out->counters = (pt_counters){0};
    const pt_frame request = {.world = source->world,
                              .camera = source->frames[frame].camera,
                              .target = {.pixels = out->pixels, .size = {WIDTH, HEIGHT}},
                              .settings.tile = {160, 96},
                              .counters = &out->counters};
    assert_succeeded(pt_render(renderer, &request, &err), &err);
    pt_renderer_destroy(renderer);
}

static void a_long_corridor_is_seen_to_its_end(void **state) {
    (void)state;
    static picture view;
    scene *corridor = generate("corridor:cells=4000");
    draw(corridor, 0, &view);
    assert_true(view.counters.cell_visits >= 4000);
    assert_int_equal(view.counters.cutoffs, 0);
    scene_destroy(corridor);
}

static void wings_enlarge_a_maze_and_leave_its_views_alone(void **state) {
    (void)state;
    static picture small_view, large_view;
    scene *small = generate("maze:rooms=60"), *large = generate("maze:rooms=60,wings=100");
    assert_int_equal(large->desc.cell_count, 100 * small->desc.cell_count);
    for (uint32_t i = 0; i < small->frame_count; i++) {
        assert_memory_equal(&small->frames[i].camera, &large->frames[i].camera, sizeof(pt_camera));
        draw(small, i, &small_view);
        draw(large, i, &large_view);
        assert_memory_equal(small_view.pixels, large_view.pixels, sizeof small_view.pixels);
    }
    scene_destroy(small);
    scene_destroy(large);
}

static void most_of_a_large_clutter_is_in_view(void **state) {
    (void)state;
    scene *clutter = generate("clutter:details=20000");
    for (uint32_t frame = 0; frame < clutter->frame_count; frame += 5) {
        const pt_camera *camera = &clutter->frames[frame].camera;
        const camera_axes axes = camera_axes_of(camera);
        uint32_t seen = 0;
        for (uint32_t i = 0; i < clutter->desc.polygon_count; i++) {
            const pt_vec3 ray = vec3_sub(clutter->desc.polygons[i].points[0], camera->position);
            const double depth = vec3_dot(ray, axes.forward);
            seen += fabs(vec3_dot(ray, axes.right)) < depth &&
                    fabs(vec3_dot(ray, axes.up)) < depth * HEIGHT / WIDTH;
        }
        assert_true(seen > 18000);
    }
    scene_destroy(clutter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_become_canonical),
        cmocka_unit_test(bad_parameters_are_named),
        cmocka_unit_test(every_generator_repeats_itself_and_heeds_every_parameter),
        cmocka_unit_test(sizes_are_as_asked),
        cmocka_unit_test(each_feature_is_in_its_scene),
        cmocka_unit_test(a_long_corridor_is_seen_to_its_end),
        cmocka_unit_test(wings_enlarge_a_maze_and_leave_its_views_alone),
        cmocka_unit_test(most_of_a_large_clutter_is_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
