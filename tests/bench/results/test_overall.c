// The speed-up over all scenes.
#include "bench/results/overall.h"
#include "tests/testing.h"

#include <math.h>

static void add(results *run, const char *scene, const char *renderer, double speedup,
                double spread, verdict said) {
    const result_config config = {.scene = scene, .renderer = renderer, .size = {8, 8}};
    const compare_row row = {.config = &config,
                             .baseline = "base",
                             .speedup = speedup,
                             .speedup_low = speedup * exp(-spread),
                             .speedup_high = speedup * exp(2 * spread),
                             .verdict = (int)said};
    assert_int_equal(results_add(run, TABLE_COMPARE, &row, NULL), PT_OK);
}

// Frees the run.
static overall_row first_overall(results *run) {
    results out = {0};
    run->run = json_pack("{s:[s]}", "options", "--threshold=1");
    assert_int_equal(overall_add_rows(run, &out, NULL), PT_OK);
    const overall_row first = results_overall(&out)[0];
    results_free(&out);
    results_free(run);
    return first;
}

static void scenes_that_are_unclear_alone_can_be_clear_together(void **state) {
    (void)state;
    results run = {0};
    add(&run, "a", "mine", 1.02, 0.03, VERDICT_UNCLEAR);
    add(&run, "b", "mine", 1.04, 0.04, VERDICT_UNCLEAR);
    add(&run, "declined", "mine", NAN, NAN, VERDICT_UNCLEAR);
    const overall_row row = first_overall(&run);
    assert_true(fabs(row.speedup - sqrt(1.02 * 1.04)) < 1e-12);
    assert_true(fabs(log(row.speedup / row.speedup_low) - 0.025) < 1e-12);
    assert_true(fabs(log(row.speedup_high / row.speedup) - 0.05) < 1e-12);
    assert_int_equal(row.scenes, 2);
    assert_int_equal(row.verdict, VERDICT_FASTER);
}

// Load can move the ratio of typical times much further than it moves the paired ratios.
static void typical_times_that_stray_from_the_rounds_prove_nothing(void **state) {
    (void)state;
    results run = {0};
    for (char scene[] = "a"; *scene < 'e'; ++*scene) {
        const result_config config = {.scene = scene, .renderer = "mine"};
        const compare_row row = {.config = &config,
                                 .baseline = "base",
                                 .speedup = 1.2,
                                 .speedup_low = 0.98,
                                 .speedup_high = 1.2,
                                 .paired_speedup = 1,
                                 .paired_low = 0.98,
                                 .paired_high = 1.02,
                                 .verdict = VERDICT_UNCLEAR};
        assert_int_equal(results_add(&run, TABLE_COMPARE, &row, NULL), PT_OK);
    }
    const overall_row row = first_overall(&run);
    assert_true(fabs(row.speedup_low - sqrt(0.98)) < 1e-12 && row.speedup_high == row.speedup);
    assert_int_equal(row.verdict, VERDICT_UNCLEAR);
}

static void one_scene_without_an_interval_leaves_none(void **state) {
    (void)state;
    results run = {0};
    add(&run, "a", "mine", 2, 0.01, VERDICT_FASTER);
    add(&run, "b", "mine", 2, NAN, VERDICT_UNCLEAR);
    const overall_row row = first_overall(&run);
    assert_true(isnan(row.speedup_low));
    assert_int_equal(row.verdict, VERDICT_UNCLEAR);
}

static void a_wrong_picture_on_either_side_outweighs_speed(void **state) {
    (void)state;
    results run = {0};
    add(&run, "a", "mine", 2, 0.01, VERDICT_FASTER);
    add(&run, "b", "mine", 2, 0.01, VERDICT_WRONG);
    assert_int_equal(first_overall(&run).verdict, VERDICT_WRONG);
    add(&run, "a", "mine", 2, 0.01, VERDICT_UNCLEAR);
    add(&run, "a", "base", 1, 0, VERDICT_WRONG);
    assert_int_equal(first_overall(&run).verdict, VERDICT_UNCLEAR);
}

static void a_gain_within_the_threshold_or_the_twins_noise_is_none(void **state) {
    (void)state;
    results run = {0};
    add(&run, "a", "mine", 1.005, 0.001, VERDICT_SAME);
    assert_int_equal(first_overall(&run).verdict, VERDICT_SAME);
    add(&run, "a", "mine", 1.03, 0.001, VERDICT_UNCLEAR);
    add(&run, "a", ORIGINAL_VARIANT, 1, 0.001, VERDICT_SAME);
    add(&run, "a", TWIN_VARIANT, 1.04, 0.001, VERDICT_UNCLEAR);
    assert_int_equal(first_overall(&run).verdict, VERDICT_UNCLEAR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_that_are_unclear_alone_can_be_clear_together),
        cmocka_unit_test(typical_times_that_stray_from_the_rounds_prove_nothing),
        cmocka_unit_test(one_scene_without_an_interval_leaves_none),
        cmocka_unit_test(a_wrong_picture_on_either_side_outweighs_speed),
        cmocka_unit_test(a_gain_within_the_threshold_or_the_twins_noise_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
