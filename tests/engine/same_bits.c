// The same pictures on every instruction set and machine. The hashes are pinned, so that a build
// for another CPU is held to them too; tests/pictures shows that such pictures are right.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <fenv.h>
#include <string.h>

enum { WIDTH = 323, HEIGHT = 181, STRIDE = 331, GUARD = 0x12345678 };

static const uint64_t PINNED[] = {
    [PT_SHADING_NEAREST] = 0x8af8d98a1f2c9e63,
    [PT_SHADING_BILINEAR] = 0x2324c6ecc96bfc83,
    [PT_SHADING_FLAT] = 0xc5e9b4a225854c50,
    [PT_SHADING_NONE] = 0xd2a456229267055a,
};

static uint64_t hash_of_tour(pt_settings settings, uint32_t thread_count) {
    static const pt_camera cameras[] = {
        {{1, 2, 1.5}, 5, 8, 0, 100}, {{7, 1, 1}, 170, -10, 25, 90},
        {{4, 2, 2}, 90, 0, 0, 170},  {{2, 0.05, 0.1}, -20, -15, 0, 60},
        {{10, 3, 3}, -8, -5, 0, 40}, {{2, 2, 2}, 0, 90, 0, 120},
    };
    static boxes source;
    static uint32_t pixels[HEIGHT * STRIDE], ids[HEIGHT * STRIDE];
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    pt_renderer *renderer;
    assert_int_equal(
        pt_renderer_create(&(pt_options){.thread_count = thread_count}, &renderer, NULL), PT_OK);
    const bool colored = settings.shading != PT_SHADING_NONE;
    uint32_t *picture = colored ? pixels : ids;
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof cameras / sizeof cameras[0]; i++) {
        for (size_t j = 0; j < HEIGHT * STRIDE; j++) picture[j] = GUARD;
        const pt_frame frame = {
            .world = world,
            .camera = cameras[i],
            .target = {pixels, colored ? NULL : ids, {WIDTH, HEIGHT}, STRIDE, NULL},
            .settings = settings};
        assert_int_equal(pt_render(renderer, &frame, NULL), PT_OK);
        assert_int_equal(fegetround(), FE_TONEAREST);
        for (size_t j = 0; j < HEIGHT * STRIDE; j++) {
            if ((picture[j] == GUARD) != (j % STRIDE >= WIDTH))
                fail_msg("pixel %zu of camera %zu", j, i);
            hash = (hash ^ picture[j]) * 0x100000001b3;
        }
    }
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
    return hash;
}

static void each_instruction_set_draws_the_pinned_pictures(void **state) {
    (void)state;
    for (pt_isa isa = PT_ISA_BASE; isa <= PT_ISA_NEON; isa++)
        for (pt_shading shading = 0; pt_isa_supported(isa) && shading <= PT_SHADING_NONE; shading++)
            assert_int_equal(hash_of_tour((pt_settings){.shading = shading, .isa = isa}, 1),
                             PINNED[shading]);
}

static void threads_and_tiles_do_not_change_a_picture(void **state) {
    (void)state;
    const pt_size tiles[] = {
        {16, 16}, {48, 32}, {320, 176}, {PT_MAX_TILE_WIDTH, PT_MAX_TILE_HEIGHT}};
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(hash_of_tour((pt_settings){.tile = tiles[i]}, 7 - i),
                         PINNED[PT_SHADING_NEAREST]);
        assert_int_equal(hash_of_tour((pt_settings){0}, 2U << i), PINNED[PT_SHADING_NEAREST]);
    }
}

static void each_variant_that_clips_draws_the_pinned_picture(void **state) {
    (void)state;
    for (uint32_t i = 0; i < pt_variant_count(); i++)
        if (pt_variant_at(i)->draws_clipped)
            assert_int_equal(hash_of_tour((pt_settings){.variant = pt_variant_at(i)}, 2),
                             PINNED[PT_SHADING_NEAREST]);
}

static void each_variant_drawing_whole_agrees_across_instruction_sets_and_threads(void **state) {
    (void)state;
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        pt_settings settings = {
            .variant = pt_variant_at(i), .draw = PT_DRAW_WHOLE, .tile = {64, 48}};
        const uint64_t best = hash_of_tour(settings, 3);
        settings.isa = PT_ISA_BASE;
        assert_int_equal(hash_of_tour(settings, 1), best);
    }
}

static void the_callers_rounding_mode_is_kept_and_changes_no_picture(void **state) {
    (void)state;
    static boxes source;
    static uint32_t pixels[2][HEIGHT * WIDTH];
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    for (int i = 0; i < 2; i++) {
        const int mode = i ? FE_UPWARD : FE_TONEAREST;
        const pt_frame frame = {.world = world,
                                .camera = {{1, 2, 1.5}, 5, 8, 0, 100},
                                .target = {.pixels = pixels[i], .size = {WIDTH, HEIGHT}}};
        pt_renderer *renderer;
        fesetround(mode);
        assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 3}, &renderer, NULL),
                         PT_OK);
        assert_int_equal(pt_render(renderer, &frame, NULL), PT_OK);
        assert_int_equal(fegetround(), mode);
        fesetround(FE_TONEAREST);
        pt_renderer_destroy(renderer);
    }
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
    pt_world_destroy(world);
}

static void frames_drawn_together_equal_those_drawn_alone(void **state) {
    (void)state;
    enum { COUNT = 9 };
    static boxes source;
    static uint32_t together[COUNT][HEIGHT * WIDTH], alone[HEIGHT * WIDTH];
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 3}, &renderer, NULL), PT_OK);
    pt_frame frames[COUNT];
    pt_counters sum = {0}, expected = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        frames[i] = (pt_frame){.world = world,
                               .camera = {{1, 2, 1.5}, .yaw = 40.0 * i},
                               .target = {.pixels = together[i], .size = {WIDTH - 30 * i, HEIGHT}},
                               .settings.tile = {64, 48},
                               .counters = &sum};
    assert_int_equal(pt_render_frames(renderer, frames, COUNT, NULL), PT_OK);
    for (uint32_t i = 0; i < COUNT; i++) {
        frames[i].target.pixels = alone;
        frames[i].counters = &expected;
        assert_int_equal(pt_render(renderer, &frames[i], NULL), PT_OK);
        assert_memory_equal(alone, together[i],
                            frames[i].target.size.width * sizeof *alone * HEIGHT);
    }
    assert_memory_equal(&sum, &expected, sizeof sum);
    pt_error error;
    frames[4].camera.position.z = 1e3;
    assert_int_equal(pt_render_frames(renderer, frames, COUNT, &error), PT_BAD_ARGUMENT);
    assert_non_null(strstr(error.message, "frame 4: the camera"));
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_set_draws_the_pinned_pictures),
        cmocka_unit_test(the_callers_rounding_mode_is_kept_and_changes_no_picture),
        cmocka_unit_test(frames_drawn_together_equal_those_drawn_alone),
        cmocka_unit_test(threads_and_tiles_do_not_change_a_picture),
        cmocka_unit_test(each_variant_that_clips_draws_the_pinned_picture),
        cmocka_unit_test(each_variant_drawing_whole_agrees_across_instruction_sets_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
