#include "tests/testing.h"

#include "bench/measure/statistics.h"
#include "bench/results/overall.h"
#include "scenes/base/random.h"

#include <math.h>

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-9)

static void frames_of_10_and_30_ms_are_50_fps(void **state) {
    (void)state;
    summary_row row;
    summarize_times((double[]){30, 10}, 2, &row);
    assert_near(row.mean_ms, 20);
    assert_near(row.fps, 50);
    assert_near(row.p50_ms, 10);
    assert_near(row.p95_ms, 30);
}

static void percentiles_are_nearest_rank(void **state) {
    (void)state;
    double ms[200];
    for (int i = 0; i < 200; i++) ms[i] = (i * 7) % 200 + 1;
    summary_row row;
    summarize_times(ms, 200, &row);
    assert_near(row.p50_ms, 100);
    assert_near(row.p95_ms, 190);
    assert_near(row.p99_ms, 198);
    assert_near(row.max_ms, 200);
    summarize_times(ms, 21, &row); // 1 to 21, now that they are sorted.
    assert_near(row.p50_ms, 11);
    assert_near(row.p95_ms, 20);
    assert_near(row.p99_ms, 21);
}

static void an_even_median_lies_between_the_middle_two(void **state) {
    (void)state;
    assert_near(median_of((double[]){9, 1, 4, 2}, 4), 3);
    assert_near(median_of((double[]){9, 1, 4}, 3), 4);
}

static void interval_ranks_are_those_of_the_binomial_distribution(void **state) {
    (void)state;
    uint64_t ways[61] = {1}; // A row of Pascal's triangle, which is exact.
    for (uint32_t count = 1; count <= 60; count++) {
        for (uint32_t k = count; k > 0; k--) ways[k] += ways[k - 1];
        for (size_t comparisons = 1; comparisons <= 1000; comparisons *= 10) {
            const uint64_t allowed = (UINT64_C(1) << count) / (40 * comparisons);
            uint32_t rank = 0;
            for (uint64_t tail = ways[0]; tail <= allowed; tail += ways[rank]) rank++;
            assert_int_equal(interval_rank(count, miss_chance_of(comparisons)), rank);
        }
    }
    assert_in_range(interval_rank(100000, 0.05), 49689, 49691); // 50000 - 1.96 * sqrt(25000)
    assert_int_equal(fewest_rounds_for(miss_chance_of(1)), 6);
    assert_int_equal(fewest_rounds_for(miss_chance_of(16)), 10);
}

static void an_estimate_is_the_median_between_order_statistics(void **state) {
    (void)state;
    double ratios[] = {1.05, 1.01, 9, 1.03, 1.08, 0.2, 1.02, 1.06, 1.04};
    for (int i = 0; i < 9; i++) ratios[i] = log(ratios[i]);
    const ratio_estimate found = estimate_ratio(ratios, 9, 0.05);
    assert_near(found.ratio, 1.04);
    assert_near(found.low, 1.01);
    assert_near(found.high, 1.08);
    assert_true(isnan(estimate_ratio(ratios, 5, 0.05).low));
}

static void verdicts_follow_the_interval_the_threshold_and_the_twin(void **state) {
    (void)state;
    static const struct {
        ratio_estimate speedup;
        double twin_noise;
        verdict expected;
    } cases[] = {
        {{1.05, 1.01, 1.09}, 0, VERDICT_FASTER},     {{0.95, 0.91, 0.99}, 0, VERDICT_SLOWER},
        {{1.05, 0.99, 1.09}, 0, VERDICT_UNCLEAR},    {{0.95, 0.91, 1.01}, 0, VERDICT_UNCLEAR},
        {{1.015, 1.01, 1.03}, 0, VERDICT_UNCLEAR},   {{1.015, 1.01, 1.019}, 0, VERDICT_SAME},
        {{1, 0.99, 1.01}, 0.05, VERDICT_SAME},       {{1, 0.97, 1.01}, 0, VERDICT_UNCLEAR},
        {{1.05, 1.04, 1.06}, 0.06, VERDICT_UNCLEAR}, {{0.95, 0.94, 0.96}, 0.06, VERDICT_UNCLEAR},
        {{1.05, 1.04, 1.06}, 0.04, VERDICT_FASTER},  {{1.05, 1.04, 1.06}, NAN, VERDICT_FASTER},
        {{3, NAN, NAN}, 0, VERDICT_UNCLEAR},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(judge_speedup(cases[i].speedup, 0.02, cases[i].twin_noise),
                         cases[i].expected);
}

// Counts the runs, of 16 comparisons each, in which any says faster or slower.
static int count_alarmed_runs(int runs, double miss_chance) {
    random_source noise = random_seeded(7);
    int alarmed = 0;
    for (int run = 0; run < runs; run++) {
        bool alarm = false;
        for (int comparison = 0; comparison < 16; comparison++) {
            double log_ratios[20];
            for (int round = 0; round < 20; round++) { // Heavy tails, as stalls give.
                const double baseline = 1 / (1 - random_unit(&noise));
                log_ratios[round] = log(baseline * (1 - random_unit(&noise)));
            }
            alarm |=
                judge_speedup(estimate_ratio(log_ratios, 20, miss_chance), 0, 0) != VERDICT_UNCLEAR;
        }
        alarmed += alarm;
    }
    return alarmed;
}

static void the_correction_keeps_false_alarms_to_one_run_in_twenty(void **state) {
    (void)state;
    assert_in_range(count_alarmed_runs(4000, miss_chance_of(16)), 100, 200);
    assert_in_range(count_alarmed_runs(4000, miss_chance_of(1)), 1500, 2500);
}

// A process is up to 2% off for as long as it lives, and one in ten is stalled by up to half.
static double process_noise(random_source *noise) {
    const double placement = 0.02 * (2 * random_unit(noise) - 1);
    return placement + (random_unit(noise) < 0.1 ? 0.5 * random_unit(noise) : 0);
}

// Of 1000 comparisons of two builds, those whose overall verdict is faster or slower. Each further
// scene is noisier.
static int count_clear_verdicts(uint32_t scenes, uint32_t rounds, double slowdown, int threshold) {
    random_source noise = random_seeded(11);
    int clear = 0;
    for (int attempt = 0; attempt < 1000; attempt++) {
        results run = {
            .run = json_pack("{s:[o]}", "options", json_sprintf("--threshold=%d", threshold))};
        for (uint32_t scene = 0; scene < scenes; scene++) {
            double log_ratios[60];
            for (uint32_t round = 0; round < rounds; round++) {
                const double baseline = process_noise(&noise);
                log_ratios[round] =
                    (1 + 0.2 * scene) * (baseline - process_noise(&noise)) - log1p(slowdown);
            }
            const ratio_estimate found = estimate_ratio(
                log_ratios, rounds, strict_miss_chance(miss_chance_of(scenes), rounds));
            const result_config config = {.scene = (char[]){(char)('a' + scene), 0},
                                          .renderer = "new"};
            const compare_row row = {.config = &config,
                                     .baseline = "old",
                                     .speedup = found.ratio,
                                     .speedup_low = found.low,
                                     .speedup_high = found.high,
                                     .twin_noise = NAN,
                                     .verdict = VERDICT_UNCLEAR};
            assert_int_equal(results_add(&run, TABLE_COMPARE, &row, NULL), PT_OK);
        }
        results overall = {0};
        assert_int_equal(overall_add_rows(&run, &overall, NULL), PT_OK);
        const int said = results_overall(&overall)->verdict;
        clear += said == VERDICT_SLOWER || (said == VERDICT_FASTER && slowdown == 0);
        results_free(&overall);
        results_free(&run);
    }
    return clear;
}

static void equal_builds_are_seldom_told_apart_even_without_a_threshold(void **state) {
    (void)state;
    static const uint32_t scenes_and_rounds[][2] = {{1, 6}, {1, 20}, {2, 7},
                                                    {4, 8}, {4, 60}, {16, 10}};
    for (size_t i = 0; i < sizeof scenes_and_rounds / sizeof *scenes_and_rounds; i++)
        assert_in_range(
            count_clear_verdicts(scenes_and_rounds[i][0], scenes_and_rounds[i][1], 0, 0), 0, 50);
    assert_in_range(count_clear_verdicts(1, 20, 0, 0), 0, 10);
}

static void a_slowdown_of_2_percent_needs_a_threshold_below_it(void **state) {
    (void)state;
    assert_in_range(count_clear_verdicts(1, 60, 0.02, 1), 950, 1000);
    assert_in_range(count_clear_verdicts(4, 40, 0.02, 1), 950, 1000);
    assert_in_range(count_clear_verdicts(4, 40, 0.02, 2), 400, 600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_of_10_and_30_ms_are_50_fps),
        cmocka_unit_test(percentiles_are_nearest_rank),
        cmocka_unit_test(an_even_median_lies_between_the_middle_two),
        cmocka_unit_test(interval_ranks_are_those_of_the_binomial_distribution),
        cmocka_unit_test(an_estimate_is_the_median_between_order_statistics),
        cmocka_unit_test(verdicts_follow_the_interval_the_threshold_and_the_twin),
        cmocka_unit_test(the_correction_keeps_false_alarms_to_one_run_in_twenty),
        cmocka_unit_test(equal_builds_are_seldom_told_apart_even_without_a_threshold),
        cmocka_unit_test(a_slowdown_of_2_percent_needs_a_threshold_below_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
