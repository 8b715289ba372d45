// Scattered details, which walls are tested against and which each pass must clear away again.
// `test_picture_footprints COUNT` tries more random frames.
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(rng, array) ((array)[random_below(rng, COUNT(array))])

static uint64_t frame_count = 1500;

// The sprites stand in rows. Every third reaches through the floor or the east wall, which is
// partly a window, and so is partly hidden. The south wall is a mirror.
static scene *hall_of_sprites(uint32_t count) {
    static const room ROOMS[] = {{{0, -4, 0}, {8, 4, 4}, NOISE, 1 << SOUTH},
                                 {{8, -1, 1}, {9, 1, 3}, BLUE, 0}};
    scene_builder *builder = rooms_begin();
    rooms_add(builder, ROOMS, COUNT(ROOMS), NULL);
    random_source rng = random_seeded(count);
    for (uint32_t i = 0; i < count; i++) {
        pt_sprite sprite = {.width = 0.5, .height = 0.4, .material = RED + i % 4, .light = 1};
        sprite.position.x = random_between(&rng, 4, 7.5);
        sprite.position.y = random_between(&rng, -3.8, 3.8);
        sprite.position.z = random_between(&rng, 0.1, 3.5);
        if (i % 6 == 0) sprite.position.z = -0.2;
        if (i % 6 == 3) sprite.position.x = 7.99;
        scene_add_sprite(builder, &sprite);
    }
    return rooms_finish(builder, (pt_camera){.position = {0.5, 1, 2}, .yaw = -20, .pitch = -5});
}

// A pass keeps 32 footprints apart.
static void walls_cut_any_number_of_sprites(void **state) {
    (void)state;
    static const uint32_t COUNTS[] = {3, 31, 33, 36, 40, 120};
    for (size_t i = 0; i < COUNT(COUNTS); i++) {
        fixture in = fixture_open(hall_of_sprites(COUNTS[i]));
        shot taken = shot_from(in.source->frames[0].camera, (pt_size){150, 90});
        for (taken.shading = 0; taken.shading <= PT_SHADING_NONE; taken.shading++) {
            const pixel_tally tally = fixture_check(&in, &taken, (pt_settings){.tile = {160, 96}});
            assert_int_equal(wrong_pixels(&tally), 0);
        }
        taken.shading = i % (PT_SHADING_NONE + 1);
        assert_true(fixture_check_all(&in, &taken));
        fixture_close(&in);
    }
}

static pt_settings random_settings(random_source *rng) {
    static const pt_size TILES[] = {{16, 16}, {48, 32}, {32, 80}, {112, 48}, {256, 128}};
    pt_settings settings = {.variant = pt_variant_at(random_below(rng, pt_variant_count()))};
    settings.draw = random_below(rng, 3) ? PT_DRAW_CLIPPED : PT_DRAW_WHOLE;
    if (!settings.variant->draws_clipped) settings.draw = PT_DRAW_WHOLE;
    if (!settings.variant->draws_whole) settings.draw = PT_DRAW_CLIPPED;
    settings.shading = random_below(rng, PT_SHADING_NONE + 1);
    settings.tile = PICK(rng, TILES);
    if (settings.shading != PT_SHADING_NONE && random_below(rng, 3) == 0)
        settings.overlay = random_below(rng, PT_OVERLAY_REPAIRS + 1);
    return settings;
}

static pt_isa random_isa(random_source *rng) {
    const pt_isa isa = random_below(rng, PT_ISA_NEON + 1);
    return pt_isa_supported(isa) ? isa : PT_ISA_BEST;
}

static pt_renderer *new_renderer(void) {
    pt_renderer *renderer;
    pt_error err;
    const pt_options options = {.thread_count = 1, .binding = PT_BIND_NONE};
    expect_ok(pt_renderer_create(&options, &renderer, &err), &err);
    return renderer;
}

typedef struct drawing {
    pt_target canvas;
    pt_counters counters;
} drawing;

// `frame` has only the size of its target.
static drawing draw(pt_renderer *renderer, pt_frame frame, bool counts, bool has_depths) {
    drawing made = {.canvas = canvas_create(frame.target.size)};
    frame.target = made.canvas;
    if (!has_depths) frame.target.depths = NULL;
    frame.counters = counts ? &made.counters : NULL;
    pt_error err;
    expect_ok(pt_render(renderer, &frame, &err), &err);
    return made;
}

static void expect_as_if_new(pt_renderer *used, const scene *source, random_source *rng) {
    pt_frame frame = {.world = source->world, .camera = source->frames[0].camera};
    if (random_below(rng, 3)) frame.camera = random_camera(source, rng);
    frame.settings = random_settings(rng);
    frame.target.size.width = 1 + random_below(rng, 200);
    frame.target.size.height = 1 + random_below(rng, 120);
    const bool counts = random_below(rng, 2), has_depths = random_below(rng, 2);
    pt_renderer *fresh = new_renderer();
    drawing right = draw(fresh, frame, counts, has_depths);
    pt_renderer_destroy(fresh);
    frame.settings.isa = random_isa(rng);
    drawing own = draw(used, frame, counts, has_depths);
    const pt_target *a = &right.canvas, *b = &own.canvas;
    assert_int_equal(canvas_differences(a, a->pixels, b->pixels), 0);
    assert_int_equal(canvas_differences(a, a->ids, b->ids), 0);
    if (has_depths) assert_int_equal(canvas_depth_differences(a, b), 0);
    assert_memory_equal(&right.counters, &own.counters, sizeof own.counters);
    canvas_destroy(&right.canvas);
    canvas_destroy(&own.canvas);
}

static void a_used_renderer_draws_and_counts_like_a_new_one(void **state) {
    (void)state;
    enum { WORLDS = 3, FRAMES_PER_SET = 100 };
    pt_renderer *used = new_renderer();
    for (uint64_t seed = 0; seed * FRAMES_PER_SET < frame_count; seed++) {
        random_source rng = random_seeded(seed);
        scene *sources[WORLDS] = {hall_of_sprites(5 + random_below(&rng, 80)),
                                  random_world(seed, true), random_rounded_world(seed)};
        for (int i = 0; i < FRAMES_PER_SET; i++)
            expect_as_if_new(used, sources[random_below(&rng, WORLDS)], &rng);
        for (int i = 0; i < WORLDS; i++) scene_destroy(sources[i]);
    }
    pt_renderer_destroy(used);
}

int main(int argc, char **argv) {
    if (argc > 1) frame_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_cut_any_number_of_sprites),
        cmocka_unit_test(a_used_renderer_draws_and_counts_like_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
