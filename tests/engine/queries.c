// The options and refusals of ray casts and of the visibility query, in the furnished boxes.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <math.h>
#include <string.h>

enum { DOOR = EAST, GRATE = BOX_FACES + EAST, TELEPORT = 2 * BOX_FACES + EAST };
enum { DETAIL = MAX_BOXES * BOX_FACES, OBJECT = DETAIL + 2, SPRITE = OBJECT + 1 };

static boxes source;
static pt_world *world;

// The fence is all holes.
static int set_up(void **state) {
    (void)state;
    static const uint32_t clear[8 * 8];
    boxes_furnished(&source);
    source.textures[source.materials[FENCE].texture].texels = clear;
    world = boxes_compile(&source);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    pt_world_destroy(world);
    return 0;
}

static pt_hit cast(pt_ray ray) {
    pt_hit hit;
    pt_error err;
    if (pt_world_cast_ray(world, &ray, &hit, &err)) fail_msg("%s", err.message);
    return hit;
}

static pt_ray eastward(double y, double z, uint32_t flags) {
    return (pt_ray){.origin = {1, y, z}, .direction = {2, 0, 0}, .flags = flags};
}

static void flags_choose_what_a_ray_hits(void **state) {
    (void)state;
    assert_int_equal(cast(eastward(3, 1, PT_RAY_NO_HOLES)).id, SPRITE);
    assert_int_equal(cast(eastward(3, 1, 0)).id, OBJECT);
    assert_int_equal(cast(eastward(3, 1, PT_RAY_NO_HOLES | PT_RAY_SKIP_SPRITES)).id, OBJECT);
    assert_int_equal(cast(eastward(3, 1, PT_RAY_NO_HOLES | PT_RAY_FACES_ONLY)).id, GRATE);
    assert_in_range(cast(eastward(1, 1, 0)).id, DETAIL, DETAIL + 1);
    assert_int_equal(cast(eastward(1, 1, PT_RAY_NO_HOLES | PT_RAY_SKIP_DETAILS)).id, GRATE);
    assert_int_equal(pt_world_show_object(world, 0, false, NULL), PT_OK);
    assert_int_equal(cast(eastward(3, 1, 0)).id, NORTH);
    assert_int_equal(pt_world_set_door(world, 0, false, NULL), PT_OK);
    assert_int_equal(cast(eastward(3, 1, 0)).id, DOOR);
}

// Heading east, the sprite's left half lies to the north.
static void a_ray_passes_through_just_the_holes(void **state) {
    (void)state;
    uint32_t texels[8 * 8];
    for (uint32_t i = 0; i < 8 * 8; i++)
        texels[i] = i % 8 < 4 && i / 8 < 4 ? 0x80000000 : 0x7f000000;
    assert_int_equal(pt_world_set_texels(world, 2, &(pt_texture){texels, 8, 8}, NULL), PT_OK);
    assert_int_equal(cast(eastward(3.01, 1.01, 0)).id, SPRITE);
    assert_int_not_equal(cast(eastward(2.99, 1.01, 0)).id, SPRITE);
    assert_int_not_equal(cast(eastward(3.01, 0.99, 0)).id, SPRITE);
}

static void a_ray_turns_in_a_teleport_and_ends_at_its_limits(void **state) {
    (void)state;
    pt_ray ray = eastward(3, 3, 0);
    pt_hit hit = cast(ray);
    assert_true(hit.id == NORTH && hit.cell == 0 && hit.bounces == 1 && hit.distance == 7.5);
    assert_true(hit.point.x == 1 && hit.point.y == 4 && hit.normal.y == -1 && hit.direction.y == 2);
    ray.limits = &(pt_limits){.depth = 9};
    hit = cast(ray);
    assert_true(hit.id == TELEPORT && hit.is_open && hit.cell == 2 && hit.distance == 5.5);
    ray.max_distance = 2;
    hit = cast(ray);
    assert_true(hit.id == PT_ID_NONE && hit.cell == 1 && hit.point.x == 5);
}

static void a_ray_from_a_hit_does_not_hit_the_same_polygon(void **state) {
    (void)state;
    for (int i = 0; i < 50; i++) {
        const pt_hit first = cast(eastward(2.9 + i * 0.004, 0.3 + i * 0.01, 0));
        assert_int_equal(first.id, OBJECT);
        assert_int_not_equal(cast((pt_ray){first.point, first.direction, .cell = &first.cell}).id,
                             OBJECT);
    }
}

static void expect_refusal(pt_status status, const pt_error *err, const char *words) {
    assert_int_equal(status, PT_BAD_ARGUMENT);
    assert_non_null(strstr(err->message, words));
}

static void a_bad_ray_or_query_is_refused(void **state) {
    (void)state;
    const pt_vec3 inside = {1, 1, 1}, east = {1, 0, 0};
    const struct {
        pt_ray ray;
        const char *words;
    } rays[] = {{{.origin = inside}, "direction is zero"},
                {{inside, east, .max_distance = NAN}, "max_distance is nan"},
                {{inside, east, .flags = 16}, "flag"},
                {{{-1, 0, 0}, .direction = east}, "(-1, 0, 0) is in no cell"},
                {{inside, east, .cell = &(uint32_t){3}}, "no cell 3"}};
    pt_error err;
    for (size_t i = 0; i < sizeof rays / sizeof *rays; i++)
        expect_refusal(pt_world_cast_ray(world, &rays[i].ray, &(pt_hit){0}, &err), &err,
                       rays[i].words);
    pt_query query = {.camera.position = inside};
    expect_refusal(pt_world_find_visible(world, &query, &err), &err, "the size is 0x0");
    query.box_count = 1;
    expect_refusal(pt_world_find_visible(world, &query, &err), &err, "is NULL");
    query.boxes = &(pt_aabb){inside, east};
    query.visible_boxes = &(bool){false};
    expect_refusal(pt_world_find_visible(world, &query, &err), &err, "box 0: its min is above");
}

// The boxes are ahead, hidden behind that one, behind the camera, outside, and around everything.
static void expect_visible(pt_camera camera, uint32_t bounces, const char *boxes_seen,
                           const char *cells_seen) {
    static const pt_aabb asked[] = {
        {{5, 1, 1}, {6, 3, 3}},
        {{10, 2, 2}, {10.1, 2.1, 2.1}},
        {{0.5, 1.5, 1.5}, {1, 2.5, 2.5}},
        {{6, 4.01, 1}, {7, 5, 2}},
        {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}}};
    enum { COUNT = sizeof asked / sizeof *asked };
    bool visible[COUNT], cells[MAX_BOXES];
    const pt_query query = {camera, NULL,  {1, 1},  &(pt_limits){0, bounces},
                            asked,  COUNT, visible, cells};
    assert_int_equal(pt_world_find_visible(world, &query, NULL), PT_OK);
    for (int i = 0; i < COUNT; i++) assert_int_equal(visible[i], boxes_seen[i] == 'y');
    for (int i = 0; i < MAX_BOXES; i++) assert_int_equal(cells[i], cells_seen[i] == 'y');
}

static void only_walls_and_shut_doors_hide_boxes(void **state) {
    (void)state;
    const pt_camera east = {.position = {2, 2, 2}}, west = {.position = {2, 2, 2}, .yaw = 180};
    expect_visible(east, 0, "yynny", "yyy");
    expect_visible(west, 0, "nnyny", "ynn");
    expect_visible(west, 1, "yyyny", "yyy");
    assert_int_equal(pt_world_set_door(world, 0, false, NULL), PT_OK);
    expect_visible(east, 8, "nnnny", "ynn");
}

// It looks east, but with the principal point at the left border it sees only what is to the south.
static void a_query_takes_an_off_centre_pinhole(void **state) {
    (void)state;
    const pt_pinhole pinhole = {
        {{{0, 0, 1, 1}, {-1, 0, 0, 2}, {0, -1, 0, 2}}}, 100, 100, -0.5, 49.5, .is_pose = true};
    const pt_aabb asked[] = {
        {{3, 0.1, 2}, {3, 0.1, 2}}, {{3, 2.01, 2}, {3, 3, 2}}, {{3, 1, 3.01}, {3, 1, 4}}};
    bool visible[3];
    const pt_query query = {.pinhole = &pinhole,
                            .size = {100, 100},
                            .limits = &(pt_limits){0},
                            .boxes = asked,
                            .box_count = 3,
                            .visible_boxes = visible};
    assert_int_equal(pt_world_find_visible(world, &query, NULL), PT_OK);
    assert_true(visible[0] && !visible[1] && !visible[2]);
}

static void an_endless_hall_of_mirrors_gets_an_answer(void **state) {
    (void)state;
    boxes_plain(&source);
    for (int i = 0; i < BOX_FACES; i++) source.polygons[i].kind = PT_MIRROR;
    source.desc.cell_count = 1;
    pt_world *hall = boxes_compile(&source);
    bool visible = false;
    const pt_query query = {.camera.position = {2, 2, 2},
                            .size = {1, 1},
                            .limits = &(pt_limits){0, PT_MAX_BOUNCES},
                            .boxes = &(pt_aabb){{1, 1, 1}, {1, 1, 1}},
                            .box_count = 1,
                            .visible_boxes = &visible};
    assert_int_equal(pt_world_find_visible(hall, &query, NULL), PT_OK);
    assert_true(visible);
    pt_world_destroy(hall);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(flags_choose_what_a_ray_hits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_ray_passes_through_just_the_holes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_ray_turns_in_a_teleport_and_ends_at_its_limits, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_ray_from_a_hit_does_not_hit_the_same_polygon, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_bad_ray_or_query_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_walls_and_shut_doors_hide_boxes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_query_takes_an_off_centre_pinhole, set_up, tear_down),
        cmocka_unit_test(an_endless_hall_of_mirrors_gets_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
