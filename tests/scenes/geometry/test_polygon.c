#include "scenes/geometry/cover.h"
#include "scenes/vector.h"
#include "tests/testing.h"

static const pt_vec3 square[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}};

static double area_of(convex_polygon shape) {
    return polygon_area_vector(shape.points, shape.count).z;
}

static void the_two_sides_of_a_clip_make_the_whole(void **state) {
    (void)state;
    const double heights[] = {-1, 3, 3, -1};
    pt_vec3 part[8];
    assert_int_equal(polygon_clip((convex_polygon){square, 4}, heights, CLIP_KEEP_ABOVE, part, 8),
                     4);
    assert_true(area_of((convex_polygon){part, 4}) == 12);
    assert_int_equal(polygon_clip((convex_polygon){square, 4}, heights, CLIP_KEEP_BELOW, part, 8),
                     4);
    assert_true(area_of((convex_polygon){part, 4}) == 4);
}

static void points_on_the_plane_are_not_doubled(void **state) {
    (void)state;
    pt_vec3 part[8];
    const double heights[] = {0, 1, 0, -1};
    assert_int_equal(polygon_clip((convex_polygon){square, 4}, heights, CLIP_KEEP_ABOVE, part, 8),
                     3);
}

static void a_clip_that_does_not_fit_tells_its_size(void **state) {
    (void)state;
    pt_vec3 part[5] = {[4] = {9, 9, 9}};
    const double heights[] = {1, 1, 1, -1};
    assert_int_equal(polygon_clip((convex_polygon){square, 4}, heights, CLIP_KEEP_ABOVE, part, 4),
                     5);
    assert_true(part[4].z == 9);
}

static void add_area(void *total, convex_polygon part) { *(double *)total += area_of(part); }

static double area_covered_by(border_cover *cover, double low, double high) {
    const pt_vec3 points[] = {{low, low, 0}, {high, low, 0}, {high, high, 0}, {low, high, 0}};
    const polygon_stencil face = {{points, 4}, {0, 0, 1}, 1e-6};
    double area = 0;
    assert_int_equal(cover_with(cover, &face, add_area, &area, NULL), PT_OK);
    return area;
}

static void covered_and_bare_parts_tile_the_piece(void **state) {
    (void)state;
    border_cover cover = {0};
    assert_int_equal(cover_start(&cover, (convex_polygon){square, 4}, NULL), PT_OK);
    assert_true(area_covered_by(&cover, 4, 5) == 0);
    assert_int_equal(cover.bare.count, 1);
    assert_true(area_covered_by(&cover, 1, 3) == 4);
    assert_true(area_covered_by(&cover, 2, 6) == 3);
    double bare = 0;
    for (size_t i = 0; i < cover.bare.count; i++) bare += area_of(cover_bare_part(&cover, i));
    assert_true(bare == 9);
    assert_true(area_covered_by(&cover, -1, 5) == 9);
    assert_int_equal(cover.bare.count, 0);
    cover_free(&cover);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_sides_of_a_clip_make_the_whole),
        cmocka_unit_test(points_on_the_plane_are_not_doubled),
        cmocka_unit_test(a_clip_that_does_not_fit_tells_its_size),
        cmocka_unit_test(covered_and_bare_parts_tile_the_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
