// Cameras from a matrix and intrinsics, and the depth plane, against the reference.
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

#include "bench/geometry/shapes.h"
#include <string.h>

static pt_transform pose_of(const pt_camera *camera, pt_axes convention) {
    const camera_axes axes = camera_axes_of(camera);
    const double sign = convention == PT_AXES_OPENGL ? 1 : -1;
    const pt_vec3 x = axes.right, y = vec3_scale(axes.up, sign), at = camera->position;
    const pt_vec3 z = vec3_scale(axes.forward, -sign);
    return (pt_transform){{{x.x, y.x, z.x, at.x}, {x.y, y.y, z.y, at.y}, {x.z, y.z, z.z, at.z}}};
}

static uint64_t wrong_pixels_of(fixture *in, const pt_camera *camera, const pt_pinhole *drawn,
                                const pt_pinhole *expected, pt_settings settings) {
    pt_error err;
    pt_target canvas = canvas_create((pt_size){70, 45});
    const pt_frame frame = {
        .world = in->source->world, .target = canvas, .settings = settings, .pinhole = drawn};
    expect_ok(pt_render(in->single, &frame, &err), &err);
    const scene_frame same = {.camera = *camera};
    expect_ok(reference_set_frame(in->ref, &same, canvas.size, NULL, &err), &err);
    reference_set_intrinsics(in->ref, expected);
    pixel_tally tally = {0};
    expect_ok(reference_check(in->ref, &canvas, &settings, &tally, &err), &err);
    canvas_destroy(&canvas);
    return wrong_pixels(&tally);
}

static void any_matrix_and_intrinsics_match_the_reference(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        fixture in = fixture_open(random_world(seed, true));
        random_source rng = random_seeded(~seed);
        for (uint32_t i = 0; i < 16; i++) {
            const uint32_t cell = random_below(&rng, in.source->desc.cell_count);
            pt_camera camera = {cell_middle(&in.source->desc, cell), random_between(&rng, 0, 360),
                                random_between(&rng, -89, 89), random_between(&rng, 0, 360), 90};
            if (i >= 14) camera = (pt_camera){camera.position, camera.yaw, i % 2 ? 90 : -90, 0, 90};
            const pt_pinhole pose = {.matrix = pose_of(&camera, i % 2),
                                     .fx = random_between(&rng, 20, 90),
                                     .fy = random_between(&rng, 20, 90),
                                     .cx = random_between(&rng, -30, 100),
                                     .cy = random_between(&rng, -20, 65),
                                     .axes = i % 2,
                                     .is_pose = true};
            pt_pinhole view = pose;
            view.matrix = transform_inverse(&pose.matrix);
            view.is_pose = false;
            const pt_settings settings = {.draw = i / 4 % 2, .shading = random_below(&rng, 4)};
            assert_int_equal(wrong_pixels_of(&in, &camera, i & 2 ? &view : &pose, &pose, settings),
                             0);
        }
        fixture_close(&in);
    }
}

static const room HALL = {{0, -2, 0}, {8, 2, 3}, NOISE, 1 << EAST};
static const pt_camera EASTWARD = {.position = {1, 0, 1.5}, .fov = 90};

static void half_a_pixel_of_shift_is_caught(void **state) {
    (void)state;
    fixture in = fixture_open(scene_of_rooms(&HALL, 1, EASTWARD));
    const pt_pinhole right = {pose_of(&EASTWARD, PT_AXES_OPENCV), 40, 50, 30, 20, .is_pose = true};
    pt_pinhole shifted = right;
    shifted.cx += 0.5;
    assert_int_equal(wrong_pixels_of(&in, &EASTWARD, &right, &right, (pt_settings){0}), 0);
    assert_true(wrong_pixels_of(&in, &EASTWARD, &shifted, &right, (pt_settings){0}) > 100);
    fixture_close(&in);
}

static void expect_refusal(fixture *in, pt_pinhole pinhole, const char *words) {
    pt_error err;
    const pt_frame frame = {.world = in->source->world,
                            .target.size = {8, 8},
                            .settings.shading = PT_SHADING_NONE,
                            .pinhole = &pinhole};
    assert_int_equal(pt_render(in->single, &frame, &err), PT_BAD_ARGUMENT);
    assert_non_null(strstr(err.message, words));
}

static void a_bad_pinhole_is_refused_with_its_cause(void **state) {
    (void)state;
    fixture in = fixture_open(scene_of_rooms(&HALL, 1, EASTWARD));
    const pt_transform at_eye = transform_translation(EASTWARD.position);
    expect_refusal(&in, (pt_pinhole){.fx = 1, .fy = 1}, "not a rotation");
    expect_refusal(&in, (pt_pinhole){{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, .fx = 1},
                   "mirrors");
    expect_refusal(&in, (pt_pinhole){at_eye, .fx = 1}, "fy is 0");
    expect_refusal(&in, (pt_pinhole){at_eye, 1, 1, .cx = NAN}, "cx is nan");
    expect_refusal(&in, (pt_pinhole){at_eye, 1, 1, .axes = 2}, "axes");
    expect_refusal(&in, (pt_pinhole){at_eye, .fx = 1, .fy = 1}, "is in no cell");
    fixture_close(&in);
}

static void depth_goes_on_through_a_mirror_and_ends_at_a_limit(void **state) {
    (void)state;
    fixture in = fixture_open(scene_of_rooms(&HALL, 1, EASTWARD));
    shot taken = shot_from(EASTWARD, (pt_size){65, 49});
    pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    assert_float_equal(canvas.depths[canvas_at(&canvas, 32, 24)], 7 + 8, 1e-5);
    assert_float_equal(canvas.depths[canvas_at(&canvas, 0, 24)], 2 * 32.5 / 32, 1e-5);
    canvas_destroy(&canvas);
    taken.limits = &(pt_limits){.depth = 1};
    canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    assert_true(canvas.depths[canvas_at(&canvas, 32, 24)] == INFINITY);
    canvas_destroy(&canvas);
    fixture_close(&in);
}

// On a wall that faces the camera, so that a shift on the screen explains nothing.
static void the_checker_holds_depth_to_its_bound(void **state) {
    (void)state;
    fixture in = fixture_open(scene_of_rooms(&HALL, 1, EASTWARD));
    const shot taken = shot_from(EASTWARD, (pt_size){65, 49});
    pt_target canvas = fixture_draw(&in, &taken, (pt_settings){0}, NULL);
    const float depths[] = {15 * 1.000003F, 15 * 1.000005F, 15 * 0.999995F, 7, INFINITY, NAN};
    for (size_t i = 0; i < sizeof depths / sizeof *depths; i++) {
        canvas.depths[canvas_at(&canvas, 31, 24)] = depths[i];
        pixel_tally tally = {0};
        assert_int_equal(reference_check(in.ref, &canvas, &(pt_settings){0}, &tally, NULL), PT_OK);
        assert_int_equal(wrong_pixels(&tally), i > 0);
    }
    canvas_destroy(&canvas);
    fixture_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_matrix_and_intrinsics_match_the_reference),
        cmocka_unit_test(half_a_pixel_of_shift_is_caught),
        cmocka_unit_test(a_bad_pinhole_is_refused_with_its_cause),
        cmocka_unit_test(depth_goes_on_through_a_mirror_and_ends_at_a_limit),
        cmocka_unit_test(the_checker_holds_depth_to_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
