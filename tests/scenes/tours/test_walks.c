// Tours of soups, which are drawn here in metres and then placed in other units.
#include "scenes/builder/builder.h"
#include "scenes/tours/tour.h"
#include "scenes/vector.h"
#include "tests/scenes/tours/crossing.h"
#include "tests/scratch.h"

static pt_error err;
static scene_builder *builder;
static pt_transform placement;
static pt_vec3 eyes[TOUR_FRAMES]; // In metres.
static pt_camera cameras[TOUR_FRAMES];

static void begin(double units_per_metre, double degrees, pt_vec3 origin) {
    builder = scene_builder_create();
    scene_add_material(builder, &(pt_material){.name = "plain", .color = 0xff808080});
    const double s = units_per_metre;
    const pt_transform scale = {{{s, 0, 0, origin.x}, {0, s, 0, origin.y}, {0, 0, s, origin.z}}};
    const pt_transform turn = transform_rotation((pt_vec3){0, 0, 1}, degrees);
    placement = transform_compose(&scale, &turn);
}

static void add_quad(pt_vec3 corner, pt_vec3 u, pt_vec3 v) {
    pt_vec3 points[] = {corner, vec3_add(corner, u), vec3_add(vec3_add(corner, u), v),
                        vec3_add(corner, v)};
    for (int i = 0; i < 4; i++) points[i] = transform_point(&placement, points[i]);
    scene_add_soup_polygon(builder, &(pt_polygon){.points = points, .point_count = 4, .light = 1});
}

static void add_block(pt_vec3 low, pt_vec3 high) {
    const pt_vec3 sides[] = {
        {high.x - low.x, 0, 0}, {0, high.y - low.y, 0}, {0, 0, high.z - low.z}};
    for (int i = 0; i < 3; i++) {
        add_quad(low, sides[(i + 2) % 3], sides[(i + 1) % 3]);
        add_quad(vec3_add(low, sides[i]), sides[(i + 1) % 3], sides[(i + 2) % 3]);
    }
}

// Two rooms from x = 0 to 12 and y = 0 to 6, with a door between them and one to the outside.
static void add_walls(double height) {
    add_block((pt_vec3){0, -0.2, 0}, (pt_vec3){12, 0, height});
    add_block((pt_vec3){0, 6, 0}, (pt_vec3){12, 6.2, height});
    add_block((pt_vec3){12, 0, 0}, (pt_vec3){12.2, 6, height});
    for (int x = 0; x <= 6; x += 6) {
        add_block((pt_vec3){x - 0.2, 0, 0}, (pt_vec3){x, 1, height});
        add_block((pt_vec3){x - 0.2, 1, 2.1}, (pt_vec3){x, 1.85, height});
        add_block((pt_vec3){x - 0.2, 1.85, 0}, (pt_vec3){x, 6, height});
    }
    add_block((pt_vec3){2, 3, 0.7}, (pt_vec3){4, 4, 0.75}); // A table.
}

static void add_ground(double reach) {
    add_block((pt_vec3){-reach, -reach, -0.3}, (pt_vec3){12 + reach, 6 + reach, 0});
}

static void add_house(double height) {
    add_ground(200);
    add_walls(height);
    add_block((pt_vec3){-1, -1, height}, (pt_vec3){13, 7, height + 0.3});
}

static void finish(void) {
    scene *toured;
    assert_succeeded(scene_builder_finish(builder, "soup", &toured, &err), &err);
    scene_builder_destroy(builder);
    assert_int_equal(toured->frame_count, TOUR_FRAMES);
    const pt_transform back = transform_inverse(&placement);
    for (uint32_t i = 0; i < TOUR_FRAMES; i++) {
        cameras[i] = toured->frames[i].camera;
        eyes[i] = transform_point(&back, cameras[i].position);
        for (uint32_t k = 0; i > 0 && k < toured->soup.count; k++)
            assert_false(line_crosses(&toured->soup.polygons[k], cameras[i - 1].position,
                                      cameras[i].position));
    }
    scene_destroy(toured);
}

static int frames_within(pt_vec3 low, pt_vec3 high) {
    int count = 0;
    for (int i = 0; i < TOUR_FRAMES; i++)
        count += vec3_distance(vec3_max(low, vec3_min(eyes[i], high)), eyes[i]) == 0;
    return count;
}

static void assert_walks_both_rooms(double lowest_eye, double highest_eye) {
    const int west = frames_within((pt_vec3){0, 0, lowest_eye}, (pt_vec3){6, 6, highest_eye});
    const int east = frames_within((pt_vec3){6, 0, lowest_eye}, (pt_vec3){12, 6, highest_eye});
    assert_int_equal(west + east, TOUR_FRAMES);
    assert_true(west >= 16 && east >= 16);
}

static void a_house_is_walked_indoors_at_eye_height_whatever_the_units(void **state) {
    (void)state;
    const double metric[] = {1, 100, 1000, 0.001}, other[] = {3.2808, 39.37, 0.37, 7};
    for (int i = 0; i < 4; i++) {
        begin(metric[i], 25 * i, (pt_vec3){i % 2 * 500000, i % 2 * 5000000, i % 2 * 70});
        add_house(2.7);
        finish();
        assert_walks_both_rooms(1.599, 1.601);
        begin(other[i], 25 * i, (pt_vec3){0, 0, 0});
        add_house(2.7);
        finish();
        assert_walks_both_rooms(1.4, 1.8);
    }
}

static void doorways_tell_the_scale_of_lofty_rooms(void **state) {
    (void)state;
    begin(1, 0, (pt_vec3){0, 0, 0});
    add_house(8);
    finish();
    assert_walks_both_rooms(1.4, 1.8);
}

static void walls_without_a_roof_are_indoors(void **state) {
    (void)state;
    begin(100, 0, (pt_vec3){0, 0, 0});
    add_ground(10);
    add_walls(3);
    finish();
    assert_walks_both_rooms(1.599, 1.601);
}

static void the_hollow_between_a_facade_and_the_rooms_is_no_room(void **state) {
    (void)state;
    begin(1, 0, (pt_vec3){0, 0, 0});
    add_ground(4);
    add_block((pt_vec3){-4, -4, 11}, (pt_vec3){16, 10, 11.5});
    add_block((pt_vec3){-4, -4, -0.2}, (pt_vec3){16, 10, 11.2});
    const pt_vec3 corners[] = {{0, 0, 0}, {12, 0, 0}, {12, 6, 0}, {0, 6, 0}};
    for (int i = 0; i < 4; i++)
        add_quad(corners[i], (pt_vec3){0, 0, 11}, vec3_sub(corners[(i + 1) % 4], corners[i]));
    for (int storey = 1; storey <= 3; storey++)
        add_block((pt_vec3){0, 0, 3 * storey}, (pt_vec3){12, 6, 3 * storey + 0.1});
    finish();
    assert_int_equal(frames_within((pt_vec3){0, 0, 1.59}, (pt_vec3){12, 6, 7.71}), TOUR_FRAMES);
}

static void stairs_are_climbed_and_furniture_is_not(void **state) {
    (void)state;
    begin(1, 0, (pt_vec3){0, 0, 0});
    add_ground(1);
    add_walls(5.8);
    add_block((pt_vec3){0, 0, 5.8}, (pt_vec3){12, 6, 6});
    add_block((pt_vec3){0, 0, 2.7}, (pt_vec3){12, 4.8, 2.88});
    add_block((pt_vec3){0, 4.8, 2.7}, (pt_vec3){6, 6, 2.88});
    add_block((pt_vec3){11, 4.8, 2.7}, (pt_vec3){12, 6, 2.88});
    for (int i = 0; i < 16; i++)
        add_block((pt_vec3){7 + 0.25 * i, 4.8, 0}, (pt_vec3){7.25 + 0.25 * i, 6, 0.18 * (i + 1)});
    finish();
    const int below = frames_within((pt_vec3){0, 0, 1.59}, (pt_vec3){12, 6, 1.61});
    const int above = frames_within((pt_vec3){0, 0, 4.47}, (pt_vec3){12, 6, 4.49});
    const int between = frames_within((pt_vec3){6.8, 4.6, 1.61}, (pt_vec3){11, 6, 4.47});
    assert_true(below >= 16 && above >= 8);
    assert_int_equal(below + above + between, TOUR_FRAMES);
}

static void the_cells_do_not_change_the_tour(void **state) {
    (void)state;
    pt_camera expected[TOUR_FRAMES];
    for (uint32_t cells = 1; cells <= 64; cells *= 8) {
        begin(1, 0, (pt_vec3){0, 0, 0});
        add_house(3);
        scene_limit_cells(builder, cells);
        finish();
        for (int i = 0; cells == 1 && i < TOUR_FRAMES; i++) expected[i] = cameras[i];
        assert_memory_equal(cameras, expected, sizeof expected);
    }
}

static void assert_circles(pt_vec3 centre) {
    for (int i = 0; i < TOUR_FRAMES; i++) {
        const pt_vec3 inwards = vec3_sub(centre, eyes[i]);
        assert_true(vec3_length(inwards) > 1);
        assert_true(vec3_dot(vec3_normalize(inwards), camera_axes_of(&cameras[i]).forward) > 0.999);
    }
}

static void a_thing_without_rooms_is_circled(void **state) {
    (void)state;
    begin(1, 0, (pt_vec3){0, 0, 0});
    add_block((pt_vec3){0, 0, 0}, (pt_vec3){1, 1, 1});
    finish();
    assert_circles((pt_vec3){0.5, 0.5, 0.5});
    for (int upright = 0; upright < 2; upright++) {
        begin(1, 0, (pt_vec3){0, 0, 0});
        add_quad((pt_vec3){0, 0, 0}, (pt_vec3){2, 0, 0}, (pt_vec3){0, 2 * !upright, 2 * upright});
        finish();
        assert_circles((pt_vec3){1, !upright, upright});
    }
}

static void a_ground_without_rooms_is_walked(void **state) {
    (void)state;
    begin(1, 0, (pt_vec3){0, 0, 0});
    add_ground(10);
    for (int i = 0; i < 3; i++)
        add_block((pt_vec3){8 * i - 4, 5 * i - 4, 0}, (pt_vec3){8 * i - 3, 5 * i - 3, 3});
    finish();
    assert_int_equal(frames_within((pt_vec3){-10, -10, 1.4}, (pt_vec3){22, 16, 1.8}), TOUR_FRAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_house_is_walked_indoors_at_eye_height_whatever_the_units),
        cmocka_unit_test(doorways_tell_the_scale_of_lofty_rooms),
        cmocka_unit_test(walls_without_a_roof_are_indoors),
        cmocka_unit_test(the_hollow_between_a_facade_and_the_rooms_is_no_room),
        cmocka_unit_test(stairs_are_climbed_and_furniture_is_not),
        cmocka_unit_test(the_cells_do_not_change_the_tour),
        cmocka_unit_test(a_thing_without_rooms_is_circled),
        cmocka_unit_test(a_ground_without_rooms_is_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
