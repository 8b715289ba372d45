#include "tests/scratch.h"

#include "bench/measure/plan.h"

#include <stdlib.h>

typedef struct fixture {
    matrix asked;
    bench_context machine;
    arena storage;
    plan made;
    pt_error err;
} fixture;

static int set_up(void **state) {
    fixture *self = *state = calloc(1, sizeof *self);
    if (!self) return -1;
    self->asked = (matrix){.draws = {{{.choice = PT_DRAW_CLIPPED}, {.choice = PT_DRAW_WHOLE}}, 2},
                           .shadings.count = 1,
                           .isas.count = 1,
                           .sizes = {{{.size = {640, 360}}}, 1},
                           .tiles.count = 1,
                           .threads.count = 1};
    return (int)bench_context_open(&self->machine, PT_BIND_NONE, NULL);
}

static int tear_down(void **state) {
    fixture *self = *state;
    bench_context_close(&self->machine);
    arena_free(&self->storage);
    free(self);
    return 0;
}

// `variants` ends with NULL.
static pt_status make_plan(fixture *self, task job, const char *const *variants) {
    axis *chosen = &self->asked.variants;
    for (chosen->count = 0; *variants; variants++)
        chosen->values[chosen->count++].variant = pt_variant_find(*variants);
    return plan_create(&self->asked, job, &self->machine, &self->storage, &self->made, &self->err);
}

static void assert_renderers(const plan *made, const char *const *expected, uint32_t count) {
    assert_int_equal(made->contender_count, count);
    for (uint32_t i = 0; i < count; i++)
        assert_string_equal(made->contenders[i].config.renderer, expected[i]);
}

static void compare_adds_twins_and_the_floor_to_one_group(void **state) {
    fixture *self = *state;
    self->asked.peers = (axis){{{.peer = peer_find("embree")}}, 1};
    assert_int_equal(make_plan(self, TASK_COMPARE, (const char *[]){"combined", "nested", NULL}),
                     0);
    assert_renderers(&self->made,
                     (const char *[]){"combined", "nested", "nested-twin", "combined", "nested",
                                      "nested-twin", "embree", "floor"},
                     8);
    assert_int_equal(self->made.group_count, 1);
    assert_int_equal(self->made.groups[0].variant_count, 6);
    assert_int_equal(self->made.comparison_count, 6);
    const contender *whole = &self->made.contenders[4], *embree = &self->made.contenders[6];
    assert_int_equal(whole->baseline, 3);
    assert_int_equal(whole->original, 4);
    assert_int_equal(whole->twin, 5);
    assert_int_equal(embree->baseline, 0);
    assert_true(config_is_peer(&embree->config));
}

static void repeats_are_numbered_and_run_times_each_alone(void **state) {
    fixture *self = *state;
    self->asked.draws.count = 1;
    assert_int_equal(
        make_plan(self, TASK_RUN, (const char *[]){"nested", "combined", "nested", "nested", NULL}),
        0);
    assert_renderers(&self->made, (const char *[]){"nested", "combined", "nested#2", "nested#3"},
                     4);
    assert_int_equal(self->made.group_count, 4);
}

static void a_default_and_its_value_are_one_configuration(void **state) {
    fixture *self = *state;
    const uint32_t threads = self->machine.default_threads;
    const pt_size tile = pt_default_tile(self->machine.renderer, (pt_size){640, 360}, threads);
    self->asked.isas = (axis){{{.choice = PT_ISA_BEST}, {.choice = (int)pt_isa_best()}}, 2};
    self->asked.threads = (axis){{{.threads = threads}, {.threads = 0}}, 2};
    self->asked.tiles = (axis){{{.size = {0, 0}}, {.size = tile}}, 2};
    assert_int_equal(make_plan(self, TASK_VERIFY, (const char *[]){"nested", NULL}), 0);
    assert_renderers(&self->made, (const char *[]){"nested", "nested"}, 2);
    assert_int_equal(self->made.contenders[0].config.isa, pt_isa_best());
    assert_int_equal(self->made.contenders[0].config.tile.width, tile.width);
}

static void combinations_that_do_not_exist_are_skipped_or_refused(void **state) {
    fixture *self = *state;
    assert_int_equal(make_plan(self, TASK_VERIFY, (const char *[]){"planes", "nested", NULL}), 0);
    assert_renderers(&self->made, (const char *[]){"nested", "planes", "nested"}, 3);
    assert_int_equal(self->made.contenders[2].baseline, 1);
    assert_string_equal(self->made.skipped, "planes has no --draw clipped");
    self->asked.draws.count = 1;
    assert_refused(make_plan(self, TASK_COMPARE, (const char *[]){"planes", NULL}), &self->err,
                   "planes has no --draw clipped");
}

static void a_matrix_past_the_limit_is_refused(void **state) {
    fixture *self = *state;
    self->asked.sizes.count = self->asked.threads.count = MAX_AXIS_VALUES;
    for (uint32_t i = 0; i < MAX_AXIS_VALUES; i++) {
        self->asked.sizes.values[i].size = (pt_size){i + 1, 1};
        self->asked.threads.values[i].threads = i + 1;
    }
    assert_refused(make_plan(self, TASK_RUN, (const char *[]){"nested", NULL}), &self->err,
                   "more than 1024 configurations");
}

#define plan_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        plan_test(compare_adds_twins_and_the_floor_to_one_group),
        plan_test(repeats_are_numbered_and_run_times_each_alone),
        plan_test(a_default_and_its_value_are_one_configuration),
        plan_test(combinations_that_do_not_exist_are_skipped_or_refused),
        plan_test(a_matrix_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
