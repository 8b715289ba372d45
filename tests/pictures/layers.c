// Details that lie on each other, on walls and on openings. `test_picture_layers COUNT
// [FIRST_SEED]` tries more random piles of them.
#include "scenes/base/random.h"
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

#include <malloc.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(rng, array) ((array)[random_below(rng, COUNT(array))])

enum { MASKED = MATERIAL_COUNT, MASK_SIDE = 16, MOST_CORNERS = 300 };

static uint64_t scene_count = 8, first_seed = 1;

typedef struct pile_builder {
    scene_builder *builder;
    pt_transform placement;
    random_source rng;
} pile_builder;

// A hall from x = 0 to 8, and behind two windows another up to 12, which ends in a mirror.
static const room HALLS[] = {{{0, -4, -4}, {8, 4, 4}, NOISE, 1 << SOUTH},
                             {{8, -3, -2}, {9, -1, 2}, RED, 0},
                             {{8, 0, -2}, {9, 3, 2}, GREEN, 0},
                             {{9, -4, -4}, {12, 4, 4}, BLUE, 1 << EAST}};

// The first hall alone. Its east side leads back in through the west wall.
static void add_endless_hall(const pile_builder *piles) {
    const pt_transform back =
        transform_translation(transform_direction(&piles->placement, (pt_vec3){-8, 0, 0}));
    const uint32_t cell = scene_add_cell(piles->builder, NULL);
    for (room_side side = 0; side < SIDE_COUNT; side++) {
        room flat = HALLS[0];
        flat.low[side / 2] = flat.high[side / 2] = (side % 2 ? flat.high : flat.low)[side / 2];
        pt_vec3 points[4];
        pt_polygon face = rectangle(flat.low, flat.high, NOISE, points);
        for (int i = 0; i < 4; i++) points[i] = transform_point(&piles->placement, points[i]);
        face.kind = side == EAST ? PT_PORTAL : PT_WALL;
        face.teleport = side == EAST ? &back : NULL;
        scene_add_face(piles->builder, cell, &face);
    }
}

static pile_builder begin_piles(uint64_t seed, pt_transform placement, bool is_endless) {
    pile_builder piles = {rooms_begin(), placement, random_seeded(seed)};
    uint32_t texels[MASK_SIDE * MASK_SIDE];
    for (size_t i = 0; i < COUNT(texels); i++) texels[i] = (uint32_t)random_next(&piles.rng);
    const pt_material masked = {
        .kind = PT_MATERIAL_MASKED,
        .texture = scene_add_texture(piles.builder, &(pt_texture){texels, MASK_SIDE, MASK_SIDE})};
    assert_int_equal(scene_add_material(piles.builder, &masked), MASKED);
    if (is_endless)
        add_endless_hall(&piles);
    else
        rooms_add(piles.builder, HALLS, COUNT(HALLS), &placement);
    return piles;
}

// A regular polygon.
typedef struct layer {
    pt_vec3 middle, across, up;
    double radius;
    uint32_t corners, material;
} layer;

static void add_layer(pile_builder *piles, layer shape) {
    pt_vec3 points[MOST_CORNERS];
    for (uint32_t i = 0; i < shape.corners; i++) {
        const double angle = 2 * M_PI * (i + 0.5) / shape.corners;
        const pt_vec3 beside =
            vec3_add_scaled(shape.middle, shape.across, shape.radius * cos(angle));
        points[i] = transform_point(&piles->placement,
                                    vec3_add_scaled(beside, shape.up, shape.radius * sin(angle)));
    }
    const pt_polygon detail = {.points = points,
                               .point_count = shape.corners,
                               .material = shape.material,
                               .light = (float)random_below(&piles->rng, 9) / 8};
    scene_add_detail(piles->builder, 0, &detail);
}

// Many lie in the plane of a wall, a window, a mirror or the teleport, or reach through one.
static void add_random_pile(pile_builder *piles) {
    static const double DEPTHS[] = {0, 3, 5, 6.5, 7.999, 8, 8.001, 9, 11, 12};
    static const double RADII[] = {0.05, 0.3, 1, 3}, GAPS[] = {0, 0, 1e-7, 1e-5, 1e-2};
    static const double TILTS[] = {0, 0, 0, 1e-4, 0.3, 2};
    static const uint32_t CORNERS[] = {3, 3, 4, 4, 4, 5, 9, MOST_CORNERS};
    static const uint32_t MATERIALS[] = {RED, GREEN, NOISE, MASKED, MASKED, MASKED};
    random_source *rng = &piles->rng;
    layer shape = {.middle.x = PICK(rng, DEPTHS), .up.z = 1};
    shape.middle.y = random_between(rng, -4, 4);
    shape.middle.z = random_between(rng, -2, 2);
    shape.across = vec3_normalize((pt_vec3){PICK(rng, TILTS), 1, 0});
    const double gap = PICK(rng, GAPS);
    for (uint32_t i = 0, count = 2 + random_below(rng, 12); i < count; i++) {
        shape.material = PICK(rng, MATERIALS);
        if (i == 0 || random_below(rng, 3)) { // The others double the one before.
            shape.radius = PICK(rng, RADII);
            shape.corners = PICK(rng, CORNERS);
            shape.middle.x -= gap;
            shape.middle.z += random_between(rng, -0.3, 0.3);
        }
        add_layer(piles, shape);
    }
}

static pt_camera camera_in_hall(pile_builder *piles, double degrees) {
    static const double LENSES[] = {100, 100, 60, 60, 10, 0.05};
    pt_vec3 position;
    position.x = random_between(&piles->rng, 0.5, 7.5);
    position.y = random_between(&piles->rng, -3.5, 3.5);
    position.z = random_between(&piles->rng, -2, 2);
    pt_camera camera = {.position = transform_point(&piles->placement, position),
                        .fov = PICK(&piles->rng, LENSES)};
    if (random_below(&piles->rng, 3)) camera.yaw = degrees + random_between(&piles->rng, -50, 30);
    return camera;
}

static pile_builder random_piles(uint64_t seed, pt_camera *cameras, size_t camera_count) {
    static const double DISTANCES[] = {0, 10, 1e7};
    const double distance = DISTANCES[seed % 3], degrees = distance > 0 ? 20 : 0;
    const pt_transform placement =
        distance > 0 ? tilted_at(distance, degrees) : transform_translation((pt_vec3){0});
    pile_builder piles = begin_piles(seed, placement, seed % 4 == 0);
    for (int i = 0; i < 8; i++) add_random_pile(&piles);
    if (seed % 5 == 0) scene_drop_detail_bias(piles.builder);
    for (size_t i = 0; i < camera_count; i++) cameras[i] = camera_in_hall(&piles, degrees);
    return piles;
}

static uint32_t count_failures(uint64_t seed) {
    static const pt_shading SHADINGS[] = {PT_SHADING_NEAREST, PT_SHADING_NEAREST,
                                          PT_SHADING_BILINEAR, PT_SHADING_FLAT, PT_SHADING_NONE};
    uint32_t failures = 0;
    pt_camera cameras[COUNT(SHADINGS)];
    const pile_builder piles = random_piles(seed, cameras, COUNT(cameras));
    fixture in = fixture_open(rooms_finish(piles.builder, cameras[0]));
    for (size_t i = 0; i < COUNT(cameras); i++) {
        const shot taken = {
            {.camera = cameras[i]}, {90, 70}, SHADINGS[i], &(pt_limits){PT_DEFAULT_DEPTH, 3}};
        if (fixture_check_all(&in, &taken)) continue;
        print_error("That was seed %d.\n", (int)seed);
        failures++;
    }
    fixture_close(&in);
    return failures;
}

static void random_piles_keep_every_promise(void **state) {
    (void)state;
    uint32_t failures = count_failures(96); // A detail that leans just out of its cell.
    for (uint64_t i = 0; i < scene_count; i++) failures += count_failures(first_seed + i);
    assert_int_equal(failures, 0);
}

// They fill the view at a slant, so that none hides another before depths are compared. Every
// 500th is a small one, a little in front.
static fixture open_crowd(uint32_t layer_count, uint32_t material) {
    pile_builder piles = begin_piles(1, transform_translation((pt_vec3){0}), false);
    for (uint32_t i = 0; i < layer_count; i++) {
        layer shape = {{5, 0, 0}, {0.28, 0.96, 0}, {0, 0, 1}, 3, 4, i % 2 ? material : RED};
        if (i % 500 == 250) {
            shape.middle = (pt_vec3){4.999, 0, 0.1 * i / 500 - 0.25};
            shape.radius = 0.3;
            shape.material = GREEN;
        }
        add_layer(&piles, shape);
    }
    return fixture_open(rooms_finish(piles.builder, (pt_camera){.position.x = 3, .fov = 60}));
}

// In the larger tiles they are too many, and are resolved early.
static void thousands_of_layers_at_one_depth(void **state) {
    (void)state;
    static const uint32_t MATERIALS[] = {NOISE, MASKED};
    for (size_t i = 0; i < COUNT(MATERIALS); i++) {
        fixture in = open_crowd(4500, MATERIALS[i]);
        const shot taken = shot_from(in.source->frames[0].camera, (pt_size){17, 33});
        assert_true(fixture_check_all(&in, &taken));
        fixture_close(&in);
    }
}

static uint64_t overlay_differences(fixture *in, const shot *taken, const pt_target *first,
                                    pt_settings settings) {
    settings.overlay = PT_OVERLAY_OVERDRAW;
    pt_target other = fixture_draw(in, taken, settings, NULL);
    const uint64_t differences = canvas_differences(first, first->pixels, other.pixels);
    canvas_destroy(&other);
    return differences;
}

static void expect_one_overlay(fixture *in, pt_camera camera, pt_size size) {
    const shot taken = {{.camera = camera}, size, PT_SHADING_NEAREST, NULL};
    pt_settings settings = {.overlay = PT_OVERLAY_OVERDRAW, .tile = {128, 128}};
    pt_target first = fixture_draw(in, &taken, settings, NULL);
    pt_target plain = fixture_draw(in, &taken, (pt_settings){0}, NULL);
    assert_int_equal(canvas_differences(&first, first.ids, plain.ids), 0);
    for (settings.isa = PT_ISA_BASE; settings.isa <= PT_ISA_NEON; settings.isa++)
        if (pt_isa_supported(settings.isa))
            assert_int_equal(overlay_differences(in, &taken, &first, settings), 0);
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        settings = (pt_settings){.variant = pt_variant_at(i), .tile = {16 + i % 3 * 16, 16}};
        if (settings.variant->draws_clipped)
            assert_int_equal(overlay_differences(in, &taken, &first, settings), 0);
    }
    canvas_destroy(&first);
    canvas_destroy(&plain);
}

static void the_overdraw_overlay_depends_on_nothing_and_changes_no_id(void **state) {
    (void)state;
    for (uint64_t seed = first_seed; seed < first_seed + scene_count; seed++) {
        pt_camera camera;
        const pile_builder piles = random_piles(seed, &camera, 1);
        fixture in = fixture_open(rooms_finish(piles.builder, camera));
        expect_one_overlay(&in, camera, (pt_size){90, 70});
        fixture_close(&in);
    }
    fixture in = open_crowd(4500, NOISE);
    expect_one_overlay(&in, in.source->frames[0].camera, (pt_size){17, 33});
    fixture_close(&in);
}

static size_t allocated_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

// Keeping every layer's fragments would take 27 MB.
static void memory_does_not_grow_with_the_layers(void **state) {
    (void)state;
    fixture in = open_crowd(4500, NOISE);
    const shot taken = shot_from(in.source->frames[0].camera, (pt_size){128, 128});
    const size_t before = allocated_bytes();
    for (int overlaid = 0; overlaid < 2; overlaid++) {
        const pt_settings settings = {.tile = {128, 128},
                                      .overlay = overlaid ? PT_OVERLAY_OVERDRAW : PT_OVERLAY_NONE};
        pt_target canvas = fixture_draw(&in, &taken, settings, NULL);
        canvas_destroy(&canvas);
        assert_in_range(allocated_bytes(), 0, before + (16 << 20));
    }
    fixture_close(&in);
}

int main(int argc, char **argv) {
    if (argc > 1) scene_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_piles_keep_every_promise),
        cmocka_unit_test(thousands_of_layers_at_one_depth),
        cmocka_unit_test(memory_does_not_grow_with_the_layers),
        cmocka_unit_test(the_overdraw_overlay_depends_on_nothing_and_changes_no_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
