#include "bench/geometry/embree.h"
#include "bench/peers/peer.h"
#include "bench/verify/verify.h"
#include "scenes/catalog/catalog.h"
#include "tests/scratch.h"

#include <float.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 323, HEIGHT = 181, FRAMES = 3 };

typedef struct trial {
    scene_frame frames[FRAMES];
    peer_job job;
    peer_run *run;
} trial;

static void begin(trial *out, const char *scene_name, pt_shading shading, uint32_t threads) {
    pt_error err;
    *out = (trial){.job = {.frames = out->frames,
                           .frame_count = FRAMES,
                           .size = {WIDTH, HEIGHT},
                           .shading = shading}};
    assert_succeeded(pt_scene_open(scene_name, NULL, &out->job.source, &err), &err);
    assert_succeeded(
        pt_renderer_create(&(pt_options){.thread_count = threads}, &out->job.renderer, &err), &err);
    for (uint32_t i = 0; i < FRAMES; i++)
        out->frames[i] = out->job.source->frames[i * out->job.source->frame_count / FRAMES];
}

static peer_description prepare(trial *self, const char *peer_name) {
    pt_error err;
    assert_succeeded(peer_prepare(peer_find(peer_name), &self->job, &self->run, &err), &err);
    return peer_describe(self->run);
}

static void end(trial *self) {
    peer_destroy(self->run);
    pt_renderer_destroy(self->job.renderer);
    scene_destroy(self->job.source);
}

// Holds the peer's frames against the reference's frames `shift` further on.
static peer_tally judge_frames(trial *self, uint32_t shift) {
    static uint32_t picture[WIDTH * HEIGHT];
    const pt_target target = {.pixels = picture, .ids = picture, .size = self->job.size};
    pt_error err;
    reference *ref;
    peer_tally tally = {0};
    assert_succeeded(reference_create(self->job.source, 1, &ref, &err), &err);
    for (uint32_t i = 0; i < FRAMES; i++) {
        assert_succeeded(peer_wake(self->run, &err), &err);
        peer_draw(self->run, i);
        peer_read(self->run, picture);
        peer_rest(self->run);
        assert_succeeded(
            reference_set_frame(ref, &self->frames[(i + shift) % FRAMES], target.size, NULL, &err),
            &err);
        assert_succeeded(reference_check_peer(ref, &target, self->job.shading, &tally, &err), &err);
    }
    reference_destroy(ref);
    return tally;
}

static void assert_same_work(const char *peer_name, pt_shading shading) {
    static const char *const scenes[] = {"maze",
                                         "honeycomb",
                                         "clutter:details=300",
                                         "doors",
                                         "objects",
                                         "grates",
                                         "sky",
                                         "lightmaps",
                                         "freedoom1.wad:E1M1",
                                         "building:storeys=1,rooms=1"};
    if (peer_find(peer_name)->missing) skip();
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        trial each;
        begin(&each, scenes[i], shading, 2);
        assert_null(prepare(&each, peer_name).declined);
        const peer_tally tally = judge_frames(&each, 0);
        if (!peer_did_the_work(&tally))
            fail_msg("%s: %lu unlike and %lu foreign of %lu pixels", scenes[i], tally.unlike,
                     tally.foreign, tally.pixels);
        end(&each);
    }
}

static void llvmpipe_draws_every_feature_in_every_shading(void **state) {
    (void)state;
    assert_same_work("llvmpipe", PT_SHADING_FLAT);
    assert_same_work("llvmpipe", PT_SHADING_NEAREST);
    assert_same_work("llvmpipe", PT_SHADING_BILINEAR);
}

static void embree_sees_every_feature(void **state) {
    (void)state;
    assert_same_work("embree", PT_SHADING_NONE);
}

static bool denormals_are_kept(void) {
    volatile float smallest_normal = FLT_MIN, denormal = FLT_TRUE_MIN, half = smallest_normal / 2;
    return half != 0 || denormal * 0x1p100F != 0;
}

static atomic_uint packets, packets_with_denormals;

// The linker sends the peer's calls here.
__typeof__(embree_trace_packet) __real_embree_trace_packet, __wrap_embree_trace_packet;
void __wrap_embree_trace_packet(RTCScene target, const int valid[16], struct RTCRayHit16 *rays,
                                embree_context *context) {
    packets++;
    packets_with_denormals += denormals_are_kept();
    __real_embree_trace_packet(target, valid, rays, context);
}

static void embree_traces_without_denormals_and_the_caller_keeps_them(void **state) {
    (void)state;
    trial each;
    begin(&each, "maze", PT_SHADING_NONE, 2);
    prepare(&each, "embree");
    packets = packets_with_denormals = 0;
    assert_int_equal(peer_wake(each.run, NULL), PT_OK);
    peer_draw(each.run, 0);
    peer_rest(each.run);
    assert_true(packets > 0 && packets_with_denormals == 0 && denormals_are_kept());
    end(&each);
}

static void another_frame_does_not_pass_for_the_work(void **state) {
    (void)state;
    trial each;
    begin(&each, "maze", PT_SHADING_NONE, 1);
    prepare(&each, "embree");
    const peer_tally tally = judge_frames(&each, 1);
    assert_false(peer_did_the_work(&tally));
    end(&each);
}

// Claims that the second of two triangles fills the picture. The first does, from 1 unit away.
static uint64_t count_unlike_pixels(const char *second_triangle) {
    char mesh[256];
    (void)snprintf(mesh, sizeof mesh, "v 1 -9 -9\nv 1 9 -9\nv 1 0 9\n%s\nf 1 2 3\nf 4 5 6\n",
                   second_triangle);
    scratch_write("layers.obj", mesh);
    scratch_write("look.csv", "x,y,z,yaw,pitch\n0,0,0,0,0\n");
    pt_error err;
    scene *layers;
    reference *ref;
    assert_succeeded(pt_scene_open("layers.obj:up=z,cells=1,path=look.csv", NULL, &layers, &err),
                     &err);
    uint32_t ids[16];
    for (int i = 0; i < 16; i++)
        ids[i] = (uint32_t)(layers->soup.polygons - layers->uncut.polygons) + 1;
    const pt_target picture = {.ids = ids, .size = {4, 4}};
    peer_tally tally = {0};
    assert_succeeded(reference_create(layers, 1, &ref, &err), &err);
    assert_succeeded(reference_set_frame(ref, layers->frames, picture.size, NULL, &err), &err);
    assert_succeeded(reference_check_peer(ref, &picture, PT_SHADING_NONE, &tally, &err), &err);
    reference_destroy(ref);
    scene_destroy(layers);
    return tally.unlike;
}

static void a_peer_may_break_a_tie_in_its_own_way(void **state) {
    (void)state;
    assert_int_equal(count_unlike_pixels("v 1.000008 -9 -9\nv 1.000008 9 -9\nv 1.000008 0 9"), 0);
    assert_int_equal(count_unlike_pixels("v 1.000012 -9 -9\nv 1.000012 9 -9\nv 1.000012 0 9"), 16);
    assert_int_equal(count_unlike_pixels("v 1.000008 0 -9\nv 1.000008 9 -9\nv 1.000008 0 9"), 8);
}

static void the_floor_stores_to_every_pixel(void **state) {
    (void)state;
    static uint32_t picture[WIDTH * HEIGHT];
    trial each;
    begin(&each, "mirrors", PT_SHADING_NEAREST, 3);
    assert_null(prepare(&each, "floor").declined);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        assert_int_equal(peer_wake(each.run, NULL), PT_OK);
        peer_draw(each.run, frame);
        peer_rest(each.run);
        peer_read(each.run, picture);
        for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(picture[i], 0xff000000 | frame);
    }
    end(&each);
}

static void assert_declined(const char *peer_name, const char *scene_name, const pt_limits *limits,
                            const char *reason) {
    trial each;
    begin(&each, scene_name, PT_SHADING_NEAREST, 1);
    each.job.limits = limits;
    const char *declined = prepare(&each, peer_name).declined;
    assert_true(declined && strstr(declined, reason));
    end(&each);
}

static void peers_decline_other_work(void **state) {
    (void)state;
    assert_declined("embree", "mirrors", NULL, "mirrors");
    assert_declined("embree", "teleports", NULL, "teleports");
    if (peer_find("llvmpipe")->missing) skip();
    assert_declined("llvmpipe", "mirrors", NULL, "mirrors");
    assert_declined("llvmpipe", "corridor", &(pt_limits){.depth = 1}, "--max-depth");
}

static void llvmpipe_reports_the_threads_that_it_really_has(void **state) {
    (void)state;
    static const uint32_t asked_and_got[][2] = {{1, 1}, {3, 3}, {2, 2}, {40, 32}};
    if (peer_find("llvmpipe")->missing) skip();
    for (size_t i = 0; i < sizeof asked_and_got / sizeof asked_and_got[0]; i++) {
        trial each;
        begin(&each, "room", PT_SHADING_FLAT, asked_and_got[i][0]);
        assert_int_equal(prepare(&each, "llvmpipe").thread_count, asked_and_got[i][1]);
        end(&each);
    }
}

static void runs_of_llvmpipe_alternate(void **state) {
    (void)state;
    if (peer_find("llvmpipe")->missing) skip();
    trial first, second, other_threads;
    begin(&first, "room", PT_SHADING_NEAREST, 2);
    begin(&second, "sky", PT_SHADING_BILINEAR, 2);
    begin(&other_threads, "room", PT_SHADING_FLAT, 1);
    prepare(&first, "llvmpipe");
    prepare(&second, "llvmpipe");
    assert_int_equal(
        peer_prepare(peer_find("llvmpipe"), &other_threads.job, &other_threads.run, NULL),
        PT_BAD_ARGUMENT);
    peer_tally tally = judge_frames(&first, 0);
    assert_true(peer_did_the_work(&tally));
    end(&first);
    tally = judge_frames(&second, 0);
    assert_true(peer_did_the_work(&tally));
    end(&second);
    end(&other_threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(llvmpipe_draws_every_feature_in_every_shading),
        cmocka_unit_test(embree_sees_every_feature),
        cmocka_unit_test(embree_traces_without_denormals_and_the_caller_keeps_them),
        cmocka_unit_test(another_frame_does_not_pass_for_the_work),
        scratch_test(a_peer_may_break_a_tie_in_its_own_way),
        cmocka_unit_test(the_floor_stores_to_every_pixel),
        cmocka_unit_test(peers_decline_other_work),
        cmocka_unit_test(llvmpipe_reports_the_threads_that_it_really_has),
        cmocka_unit_test(runs_of_llvmpipe_alternate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
