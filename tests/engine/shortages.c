// Memory and threads that the system will not give. The linker routes the engine's calls here.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static atomic_long requests, request_to_refuse = -1;

static bool grants(void) {
    return atomic_fetch_add(&requests, 1) != atomic_load(&request_to_refuse);
}

#define WRAP(type, name, parameters, arguments, refusal)                                           \
    type __real_##name parameters, __wrap_##name parameters;                                       \
    type __wrap_##name parameters { return grants() ? __real_##name arguments : (refusal); }
typedef void *memory;
WRAP(memory, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(memory, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
WRAP(memory, reallocarray, (void *old, size_t count, size_t size), (old, count, size), NULL)
WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument),
     (thread, attributes, start, argument), EAGAIN)

static boxes source;
static uint32_t pixels[96 * 64];

static pt_frame frame_of(const pt_world *world, pt_draw draw) {
    return (pt_frame){.world = world,
                      .camera = {.position = {1, 2, 1.5}},
                      .target = {.pixels = pixels, .size = {96, 64}},
                      .settings = {.draw = draw, .tile = {32, 32}}};
}

// A frame that fails leaves the renderer able to draw the next one.
static pt_status draw_from_nothing(uint32_t thread_count, pt_error *error) {
    pt_world *world = NULL;
    pt_renderer *renderer = NULL;
    pt_status status = pt_world_create(&source.desc, &world, error);
    if (!status)
        status = pt_renderer_create(&(pt_options){.thread_count = thread_count}, &renderer, error);
    if (!status) {
        const pt_frame frame = frame_of(world, PT_DRAW_WHOLE);
        status = pt_render(renderer, &frame, error);
        if (status) assert_int_equal(pt_render(renderer, &frame, NULL), PT_OK);
    }
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
    return status;
}

static void each_refusal_comes_back_as_an_error(void **state) {
    (void)state;
    boxes_furnished(&source);
    uint32_t memory_errors = 0, thread_errors = 0;
    for (long refused = 0;; refused++) {
        pt_error error;
        requests = 0;
        request_to_refuse = refused;
        const pt_status status = draw_from_nothing(3, &error);
        if (requests <= refused) break;
        assert_true(status == PT_NO_MEMORY || status == PT_SYSTEM_ERROR);
        assert_non_null(strstr(error.message,
                               status == PT_NO_MEMORY ? "out of memory" : "cannot start thread"));
        memory_errors += status == PT_NO_MEMORY;
        thread_errors += status == PT_SYSTEM_ERROR;
    }
    request_to_refuse = -1;
    assert_true(memory_errors > 25);
    assert_int_equal(thread_errors, 2);
}

// Each allocation of a frame fails in turn, some of them in the middle of a pass.
static void a_failed_frame_leaves_no_trace_in_the_next(void **state) {
    (void)state;
    static uint32_t right[sizeof pixels / sizeof *pixels];
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    const pt_options options = {.thread_count = 1};
    for (uint32_t i = 0; i < 2 * pt_variant_count(); i++) {
        pt_frame failing = frame_of(world, i % 2), next = frame_of(world, PT_DRAW_CLIPPED);
        failing.settings.variant = pt_variant_at(i / 2);
        if (i % 2 == PT_DRAW_CLIPPED && !failing.settings.variant->draws_clipped) continue;
        failing.settings.shading = PT_SHADING_BILINEAR;
        failing.settings.tile = next.settings.tile = next.target.size;
        next.camera.position.x = 0.5;
        pt_status status = PT_NO_MEMORY;
        for (long refused = -1; refused <= 0 || status; refused++) {
            pt_renderer *renderer;
            assert_int_equal(pt_renderer_create(&options, &renderer, NULL), PT_OK);
            requests = 0;
            request_to_refuse = refused;
            status = refused < 0 ? pt_prepare_variant(renderer, world, failing.settings.variant,
                                                      NULL, NULL, NULL)
                                 : pt_render(renderer, &failing, NULL);
            request_to_refuse = -1;
            assert_int_equal(pt_render(renderer, &next, NULL), PT_OK);
            if (refused < 0) memcpy(right, pixels, sizeof pixels);
            assert_int_equal(memcmp(right, pixels, sizeof pixels), 0);
            pt_renderer_destroy(renderer);
        }
    }
    pt_world_destroy(world);
}

static void steady_frames_allocate_nothing(void **state) {
    (void)state;
    boxes_furnished(&source);
    pt_world *world = boxes_compile(&source);
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, NULL), PT_OK);
    for (int i = 0; i < 80; i++) {
        pt_frame frame = frame_of(world, i % 2 ? PT_DRAW_WHOLE : PT_DRAW_CLIPPED);
        frame.camera.yaw = 9 * (i % 40);
        if (i == 40) requests = 0;
        assert_int_equal(pt_render(renderer, &frame, NULL), PT_OK);
    }
    assert_int_equal(requests, 0);
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_comes_back_as_an_error),
        cmocka_unit_test(a_failed_frame_leaves_no_trace_in_the_next),
        cmocka_unit_test(steady_frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
