// Many views in one call, on the renderer's threads and on a host's.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <fenv.h>
#include <pthread.h>
#include <string.h>

enum { VIEWS = 80, THREADS = 3, PIXELS = 1 << 18 };

typedef struct atlas {
    uint32_t pixels[PIXELS];
    float depths[PIXELS];
} atlas;

static boxes source;
static pt_world *world;
static atlas alone, together;
static pt_frame frames[VIEWS];

// The first is large and is shared out by tile. The others are drawn whole, some in several tiles.
static void aim_at(atlas *out) {
    memset(out, 0, sizeof *out);
    size_t used = 0;
    for (uint32_t i = 0; i < VIEWS; i++) {
        const pt_size size = i ? (pt_size){20 + i % 30, 24} : (pt_size){320, 200};
        frames[i] = (pt_frame){
            .world = world,
            .camera = {.position = {0.5 + i * 0.13, 2, 1.5}, .yaw = 37.0 * i},
            .target = {.pixels = &out->pixels[used], .size = size, .depths = &out->depths[used]},
            .settings = {.shading = i % 3, .tile = {i % 2 * 16, i % 2 * 16}}};
        used += (size_t)size.width * size.height;
    }
}

static int set_up(void **state) {
    (void)state;
    boxes_furnished(&source);
    world = boxes_compile(&source);
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, NULL), PT_OK);
    aim_at(&alone);
    for (uint32_t i = 0; i < VIEWS; i++)
        assert_int_equal(pt_render(renderer, &frames[i], NULL), PT_OK);
    pt_renderer_destroy(renderer);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    pt_world_destroy(world);
    return 0;
}

static void expect_same_pictures(pt_options options) {
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&options, &renderer, NULL), PT_OK);
    for (int deep = 0; deep < 2; deep++) {
        aim_at(&together);
        const pt_limits limits = {PT_MAX_DEPTH, PT_DEFAULT_BOUNCES};
        if (deep) frames[7].settings.limits = &limits;
        assert_int_equal(pt_render_frames(renderer, frames, VIEWS, NULL), PT_OK);
        assert_memory_equal(&alone, &together, sizeof alone);
        pt_renderer_rest(renderer);
    }
    pt_renderer_destroy(renderer);
}

static void views_in_one_call_equal_those_drawn_alone(void **state) {
    (void)state;
    expect_same_pictures((pt_options){.thread_count = 1});
    expect_same_pictures((pt_options){.thread_count = THREADS});
}

static void one_refused_view_is_named_and_none_is_drawn(void **state) {
    (void)state;
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = THREADS}, &renderer, NULL),
                     PT_OK);
    aim_at(&together);
    frames[41].camera.position = frames[70].camera.position = (pt_vec3){-1, 0, 0};
    pt_error err;
    assert_int_equal(pt_render_frames(renderer, frames, VIEWS, &err), PT_BAD_ARGUMENT);
    assert_string_equal(err.message, "frame 41: the camera at (-1, 0, 0) is in no cell");
    for (size_t i = 0; i < PIXELS; i++) assert_int_equal(together.pixels[i], 0);
    pt_renderer_destroy(renderer);
}

static void few_views_are_cut_and_many_are_not(void **state) {
    (void)state;
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, NULL), PT_OK);
    const pt_size size = {160, 120};
    const pt_sharing few = pt_share_frames(renderer, size, 2, 2),
                     many = pt_share_frames(renderer, size, 256, 2);
    assert_true(!few.whole && few.tile.height < size.height);
    assert_true(many.whole && many.tile.width >= size.width && many.tile.height >= size.height);
    pt_renderer_destroy(renderer);
}

static void run_backwards_with_odd_rounding(void *host, uint32_t count, pt_job *job,
                                            void *context) {
    *(uint32_t *)host += count;
    fesetround(FE_UPWARD);
    while (count-- > 0) job(context, count);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
}

typedef struct call {
    pt_job *job;
    void *context;
    uint32_t index;
    pthread_t thread;
} call;

static void *make_call(void *argument) {
    const call *own = argument;
    own->job(own->context, own->index);
    return NULL;
}

static void run_on_new_threads(void *host, uint32_t count, pt_job *job, void *context) {
    (void)host;
    call calls[THREADS];
    assert_int_equal(count, THREADS);
    for (uint32_t i = 0; i < THREADS; i++) {
        calls[i] = (call){.job = job, .context = context, .index = i};
        assert_int_equal(pthread_create(&calls[i].thread, NULL, make_call, &calls[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++) pthread_join(calls[i].thread, NULL);
}

static void a_host_may_run_the_jobs_in_any_way(void **state) {
    (void)state;
    uint32_t jobs = 0;
    expect_same_pictures((pt_options){
        .thread_count = THREADS, .parallel_for = run_backwards_with_odd_rounding, .host = &jobs});
    assert_true(jobs >= THREADS);
    expect_same_pictures((pt_options){.thread_count = THREADS, .parallel_for = run_on_new_threads});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_in_one_call_equal_those_drawn_alone),
        cmocka_unit_test(one_refused_view_is_named_and_none_is_drawn),
        cmocka_unit_test(few_views_are_cut_and_many_are_not),
        cmocka_unit_test(a_host_may_run_the_jobs_in_any_way),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
