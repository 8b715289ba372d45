#include "bench/report/answer.h"
#include "bench/results/derived.h"
#include "bench/results/overall.h"
#include "tests/bench/results/fixtures.h"

#include <stdlib.h>
#include <string.h>

static void assert_answer(const made_up *rows, size_t count, const char *expected) {
    results run = {0};
    for (size_t i = 0; i < count; i++) add_made_up(&run, rows[i]);
    assert_ok(derive_summaries(&run, run.tables[TABLE_SUMMARY].rows, &last_error));
    assert_ok(overall_fill_in(&run, &last_error));
    char *answer = answer_text(&run);
    assert_string_equal(answer, expected);
    free(answer);
    results_free(&run);
}

#define BASE .renderer = "combined", .baseline = "combined"
#define RIVAL(ratio, outcome)                                                                      \
    .baseline = "combined", .ms = 1.0 / (ratio), .speedup = (ratio), .verdict = (outcome)
#define WHOLE .draw = PT_DRAW_WHOLE
#define WORK(drawn, tests) .counters.polygons_drawn = (drawn), .counters.frustum_tests = (tests)
#define DEPTH(tests) .counters.pixels_depth_tested = (tests)
#define AGREE "draw the same picture: no pixel fails the check against the reference, and "

#define SETTING " (clipped, nearest, avx2, 2 threads).\n"

static void each_draw_mode_gets_an_overall_verdict_and_its_reasons(void **state) {
    (void)state;
    assert_answer(
        ROWS({BASE, WORK(100, 10), .counters.polygon_clips = 50, .counters.portals_drawn = 60,
              .frames = 2},
             {RIVAL(1.004, VERDICT_UNCLEAR), WORK(10, 10), .counters.polygon_clips = 50},
             {.renderer = "nested-twin", RIVAL(1.004, VERDICT_UNCLEAR)},
             {BASE, WHOLE, WORK(100, 10), DEPTH(8)},
             {RIVAL(2, VERDICT_FASTER), WHOLE, WORK(10, 30), DEPTH(4), .image_hash = 1},
             {.scene = "b", BASE, WHOLE, WORK(100, 10), DEPTH(8)},
             {.scene = "b", RIVAL(8, VERDICT_FASTER), WHOLE, WORK(40, 30), DEPTH(4)}),
        "combined and nested " AGREE "under clipped the images are identical.\n"
        "Under clipped, nested is not clearly faster or slower than combined, at 1.004x "
        "the speed (0.994 to 1.014). Both clip as many polygons and write as many "
        "pixels, to within 2%. They differ in whether the test or draw rejects a hidden polygon: "
        "nested has 90% fewer polygons handed to draw. combined also hands draw 30 portals a "
        "frame, which show nothing; nested hands it none.\n"
        "Under whole, nested is faster than combined, at 4.000x the speed overall (3.972 "
        "to 4.028). The verdict is faster in 2 of 2 scenes. Its counters show 80% fewer "
        "polygons handed to draw and 50% fewer depth tests, against 3.0x the frustum tests.\n");
}

static void no_claim_goes_beyond_the_verdicts(void **state) {
    (void)state;
    assert_answer(ROWS({BASE}, {RIVAL(2, VERDICT_FASTER)}, {.scene = "b", BASE},
                       {.scene = "b", RIVAL(0.5, VERDICT_SLOWER)}, {.scene = "c", BASE},
                       {.scene = "c", RIVAL(1, VERDICT_UNCLEAR), .image_hash = 1}),
                  "combined and nested pass the check against the reference, but their images "
                  "differ in 1 of 3 comparisons.\n"
                  "Under clipped, nested is not clearly faster or slower than combined, at 1.000x "
                  "the speed overall (0.994 to 1.006). The verdict is faster in 1 of 3 scenes, "
                  "slower in 1 and unclear in 1.\n");
}

static void images_that_differ_behind_a_cut_off_are_not_the_same(void **state) {
    (void)state;
    assert_answer(
        ROWS({BASE, WHOLE, .counters.cutoffs = 1},
             {RIVAL(2, VERDICT_FASTER), WHOLE, .image_hash = 1}),
        "combined and nested pass the check against the reference, but their images differ in 1 of "
        "1 comparisons. --max-depth or --max-bounces cut off portals, and the check accepts more "
        "than one picture behind those.\n"
        "Under whole, nested is faster than combined, at 2.000x the speed (1.980 to 2.020).\n");
}

static void a_wrong_picture_comes_first_and_wins_nothing(void **state) {
    (void)state;
#define SEVEN " under clipped gets 7 pixels wrong in maze"
#define ALONE "combined draws a 640x360 frame in 2 ms, which is 500 per second" SETTING
    assert_answer(
        ROWS({BASE, .ms = 2}, {RIVAL(2, VERDICT_WRONG), .wrong_pixels = 7, .image_hash = 1}),
        "Not the same picture: nested" SEVEN ".\n" ALONE);
    assert_answer(ROWS({BASE, .ms = 2}, {RIVAL(2, VERDICT_WRONG), .wrong_pixels = 7}),
                  "Wrong picture: nested" SEVEN ".\n" ALONE);
    assert_answer(
        ROWS({BASE, .verdict = VERDICT_WRONG, .wrong_pixels = 7},
             {RIVAL(2, VERDICT_WRONG), .wrong_pixels = 7}),
        "combined and nested agree with each other, but not with the reference: combined" SEVEN
        ", the worst of 2 wrong rows.\n");
}

static void variants_are_ranked_only_as_far_as_their_intervals_go(void **state) {
    (void)state;
    assert_answer(ROWS({BASE}, {.renderer = "planes", RIVAL(0.5, VERDICT_SLOWER)},
                       {.renderer = "scissor", RIVAL(0.498, VERDICT_SLOWER)},
                       {RIVAL(1.25, VERDICT_FASTER)}),
                  "All variants " AGREE "the images are identical.\n"
                  "Under clipped, the ranking by frame time is nested 0.8 ms < combined 1 ms < "
                  "planes 2 ms ~ scissor 2.01 ms, where ~ means too close to rank. nested is "
                  "faster than combined, at 1.250x the speed (1.237 to 1.262).\n");
    assert_answer(ROWS({BASE},
                       {.renderer = "planes", RIVAL(0.5, VERDICT_UNCLEAR), .lacks_interval = true},
                       {RIVAL(2, VERDICT_UNCLEAR), .lacks_interval = true}),
                  "All variants " AGREE "the images are identical.\n"
                  "There are too few rounds for intervals, so no speed is claimed: raise --rounds "
                  "or --budget.\n");
}

static void the_two_loops_on_one_frustum_are_set_against_each_other(void **state) {
    (void)state;
#define ON_PLANES(ratio)                                                                           \
    .baseline = "planes-combined", .ms = 1.0 / (ratio), .speedup = (ratio),                        \
    .verdict = VERDICT_FASTER
    assert_answer(ROWS({.renderer = "planes-combined", .baseline = "planes-combined"},
                       {.renderer = "planes", ON_PLANES(1.25)}, {ON_PLANES(2)}),
                  "All variants " AGREE "the images are identical.\n"
                  "Under clipped, the ranking by frame time is nested 0.5 ms < planes 0.8 ms < "
                  "planes-combined 1 ms. planes is faster than planes-combined, at 1.250x the "
                  "speed (1.237 to 1.262).\n");
}

static void a_repeat_is_compared_when_there_is_nothing_else(void **state) {
    (void)state;
    assert_answer(
        ROWS({BASE}, {.renderer = "combined#2", RIVAL(2, VERDICT_FASTER)}),
        "combined draws the right picture: no pixel fails the check against the reference.\n"
        "Under clipped, combined#2 is faster than combined, at 2.000x the speed (1.980 to "
        "2.020).\n");
}

static void two_builds_are_told_apart_by_speed_pictures_and_counters(void **state) {
    (void)state;
#define OTHER .renderer = "nested@other", .baseline = "nested@other", WORK(100, 10)
#define THIS .baseline = "nested@other", .ms = 0.5, .speedup = 2, .verdict = VERDICT_FASTER
#define FASTER                                                                                     \
    "Under clipped, this build's nested is faster than the other build's nested, at 2.000x the "   \
    "speed (1.980 to 2.020). "
    assert_answer(ROWS({OTHER}, {THIS, WORK(100, 10)}),
                  "The two builds " AGREE "the images are identical.\n" FASTER
                  "Their counters are identical.\n");
    assert_answer(ROWS({OTHER}, {THIS, WORK(50, 10), .image_hash = 1}),
                  "The two builds pass the check against the reference, but their images differ in "
                  "1 of 1 comparisons.\n" FASTER
                  "Their counters differ: this build has 50% fewer polygons handed to draw.\n");
}

static void a_plain_run_gives_its_range_and_the_peers_in_each_setting(void **state) {
    (void)state;
    assert_answer(
        ROWS({.isa = PT_ISA_BASE, .ms = 2.5}, {.ms = 1.25},
             {.renderer = "llvmpipe", .is_peer = true, .ms = 15},
             {.renderer = "floor", .is_peer = true, .ms = 0.25}),
        "Over 2 configurations, a frame takes from 1.25 ms (nested, avx2) to 2.5 ms (nested, "
        "base).\n"
        "With shading nearest, base, 2 threads, 640x360, nested under clipped runs at 6.0x the "
        "speed of llvmpipe and takes 10.0x the time of storing a constant to every pixel.\n"
        "With shading nearest, avx2, 2 threads, 640x360, nested under clipped runs at 12.0x the "
        "speed of llvmpipe and takes 5.0x the time of storing a constant to every pixel.\n");
    assert_answer(ROWS({0}, {.renderer = "llvmpipe", .is_peer = true, RIVAL(1, VERDICT_WRONG)}),
                  "nested draws a 640x360 frame in 1 ms, which is 1000 per second" SETTING
                  "llvmpipe draws a wrong picture of maze, so its time says nothing.\n");
    assert_answer(ROWS({0}, {.renderer = "llvmpipe",
                             .is_peer = true,
                             RIVAL(0.1, VERDICT_UNCLEAR),
                             .lacks_interval = true}),
                  "nested draws a 640x360 frame in 1 ms, which is 1000 per second" SETTING
                  "The peers have too few rounds for intervals, so they are not ranked.\n");
    assert_answer(
        ROWS({0}, {.scene = "mirrors"}, {.renderer = "llvmpipe", .is_peer = true, .ms = 7}),
        "nested draws a 640x360 frame in 1 ms, which is 1000 per second (clipped, nearest, avx2, 2 "
        "threads), as a geometric mean of 2 scenes.\n"
        "With shading nearest, avx2, 2 threads, 640x360, nested under clipped runs at 7.0x the "
        "speed of llvmpipe in one scene.\n");
    assert_answer(NULL, 0, "");
}

static void only_the_terms_of_the_run_are_defined(void **state) {
    (void)state;
    results run = {0};
    assert_string_equal(terms_of_answer(&run).text, "");
    add_made_up(&run, (made_up){.renderer = "pvs", .baseline = "pvs", WHOLE});
    assert_string_equal(terms_of_answer(&run).text,
                        "Under whole, draw fills all of a polygon and tests depth.");
    add_made_up(&run, (made_up){BASE});
    const answer_terms all = terms_of_answer(&run);
    assert_ptr_equal(strstr(all.text, "combined tests only portals"), all.text);
    assert_non_null(strstr(
        all.text, "seen through. Under whole, draw fills all of a polygon and tests depth."));
    results_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_draw_mode_gets_an_overall_verdict_and_its_reasons),
        cmocka_unit_test(only_the_terms_of_the_run_are_defined),
        cmocka_unit_test(the_two_loops_on_one_frustum_are_set_against_each_other),
        cmocka_unit_test(no_claim_goes_beyond_the_verdicts),
        cmocka_unit_test(images_that_differ_behind_a_cut_off_are_not_the_same),
        cmocka_unit_test(a_wrong_picture_comes_first_and_wins_nothing),
        cmocka_unit_test(variants_are_ranked_only_as_far_as_their_intervals_go),
        cmocka_unit_test(a_repeat_is_compared_when_there_is_nothing_else),
        cmocka_unit_test(two_builds_are_told_apart_by_speed_pictures_and_counters),
        cmocka_unit_test(a_plain_run_gives_its_range_and_the_peers_in_each_setting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
