// The same pictures on every instruction set and machine. The hashes are pinned, so that a build
// for another CPU is held to them too; tests/pictures shows that such pictures are right.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <fenv.h>

enum { WIDTH = 323, HEIGHT = 181, STRIDE = 331, GUARD = 0x12345678 };

static const uint64_t PINNED[] = {
    [PT_SHADING_NEAREST] = 0x5c6fb3b6790df5dd,
    [PT_SHADING_BILINEAR] = 0xfcb751aba496dcd7,
    [PT_SHADING_FLAT] = 0x1bee7c7baba786a1,
    [PT_SHADING_NONE] = 0x79e0036bfc777d7c,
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
        const pt_frame frame = {.world = world,
                                .camera = cameras[i],
                                .target = {pixels, colored ? NULL : ids, {WIDTH, HEIGHT}, STRIDE},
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
    for (uint32_t i = 0; i < 4; i++)
        assert_int_equal(hash_of_tour((pt_settings){.tile = tiles[i]}, 7 - i),
                         PINNED[PT_SHADING_NEAREST]);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_set_draws_the_pinned_pictures),
        cmocka_unit_test(threads_and_tiles_do_not_change_a_picture),
        cmocka_unit_test(each_variant_that_clips_draws_the_pinned_picture),
        cmocka_unit_test(each_variant_drawing_whole_agrees_across_instruction_sets_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
