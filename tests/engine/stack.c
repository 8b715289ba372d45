// The stack that a frame needs before any is added for its portals.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <pthread.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, PORTALS = 16, PROMISED = (128 << 10) + 768 * PORTALS };
enum { UNUSED = 0xa5 };

static _Alignas(4096) unsigned char stack[1 << 20];
static uint32_t pixels[WIDTH * HEIGHT];

typedef struct tour {
    pt_renderer *renderer;
    pt_frame frame;
    uintptr_t top; // Of the stack, where the frames are drawn from.
    bool failed;
} tour;

static void *look_around(void *context) {
    tour *run = context;
    pt_frame frame = run->frame;
    run->top = (uintptr_t)__builtin_frame_address(0);
    for (int turn = 0; turn < 8; turn++) {
        const int quarters = turn / 2;
        frame.camera.yaw = 90 * quarters;
        frame.settings.shading = turn % 2 ? PT_SHADING_BILINEAR : PT_SHADING_NEAREST;
        run->failed |= pt_render(run->renderer, &frame, NULL) != PT_OK;
    }
    return NULL;
}

static size_t stack_used_by(tour run) {
    memset(stack, UNUSED, sizeof stack);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, look_around, &run), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_false(run.failed);
    const unsigned char *lowest = stack;
    while (*lowest == UNUSED) lowest++;
    return run.top - (uintptr_t)lowest;
}

static void every_feature_fits_the_promised_stack(void **state) {
    (void)state;
#if defined(PT_SANITIZED) || !defined(__OPTIMIZE__)
    skip(); // The promise is for the code that is shipped.
#endif
    static boxes source;
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    tour run = {.frame = {.world = world,
                          .camera.position = {1, 2, 1.5},
                          .target = {.pixels = pixels, .size = {WIDTH, HEIGHT}}}};
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 1}, &run.renderer, NULL),
                     PT_OK);
    size_t most = 0;
    for (pt_isa isa = PT_ISA_BASE; isa <= PT_ISA_NEON; isa++)
        for (uint32_t i = 0; pt_isa_supported(isa) && i < 2 * pt_variant_count(); i++) {
            const pt_variant *variant = pt_variant_at(i / 2);
            if (i % 2 == PT_DRAW_CLIPPED && !variant->draws_clipped) continue;
            run.frame.settings =
                (pt_settings){variant, i % 2, .isa = isa, .limits = &(pt_limits){PORTALS, 4}};
            const size_t used = stack_used_by(run);
            if (used > most) most = used;
        }
    print_message("%zu bytes of stack\n", most);
    assert_in_range(most, 1, PROMISED);
    pt_renderer_destroy(run.renderer);
    pt_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_feature_fits_the_promised_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
