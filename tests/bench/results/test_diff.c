#include "bench/results/diff.h"
#include "tests/bench/results/fixtures.h"

static void assert_diff(diff_request request, bool passes, const char *words) {
    request.old_path = "old";
    request.new_path = "new";
    FILE *out = fopen("findings", "w");
    bool passed;
    assert_ok(results_diff(&request, out, &passed, &last_error));
    fclose(out);
    assert_contains(text_of_file("findings"), words);
    assert_int_equal(passed, passes);
}

static void assert_passes(const char *words) { assert_diff((diff_request){0}, true, words); }
static void assert_fails(const char *words) { assert_diff((diff_request){0}, false, words); }

#define save_new(...) (shell("rm -rf new"), save_run("new", __VA_ARGS__))

static void rows_match_whatever_their_isa_and_threads(void **state) {
    (void)state;
    save_run("old", {.isa = PT_ISA_AVX512, .threads = 8});
    save_new({.isa = PT_ISA_NEON, .threads = 1}, {.isa = PT_ISA_BASE}, {.scene = "more"});
    assert_passes("Passed: 2 rows compared, 0 changed, 1 new, 1 without a partner.");
    assert_passes("Times not comparable: 2");
    save_new({.isa = PT_ISA_AVX512, .threads = 8}, {.isa = PT_ISA_BASE, .image_hash = 1});
    assert_fails("changed: maze, nested, clipped, nearest, base, 2 threads, 640x360, tile 256x64: "
                 "image_hash was xxh3:0000000000000abc, is xxh3:0000000000000001");
}

static void rows_without_a_partner_are_named_and_still_checked(void **state) {
    (void)state;
    save_run("old", {.isa = PT_ISA_BASE}, {.isa = PT_ISA_AVX2}, {.isa = PT_ISA_AVX512});
    save_new({.isa = PT_ISA_AVX2});
    assert_passes("no partner: maze, nested, clipped, nearest, base, 2 threads");
    assert_passes("Passed: 3 rows compared, 0 changed, 2 without a partner.");
    replace_in_file("old/summary.csv", "0abc", "0abd");
    assert_fails("image_hash was xxh3:0000000000000abd");
}

static void warnings_and_lost_rows_are_shown(void **state) {
    (void)state;
    run_request request = plain_request();
    request.warnings = (const char *[]){"the machine is loaded"};
    request.warning_count = 1;
    save_run_of("old", &request, ROWS({0}, {.scene = "b"}));
    save_new({0}, {.scene = "b"});
    assert_passes("warning: old: the machine is loaded\n");
    assert_int_equal(shell("sed -i '$d' old/summary.csv"), 0);
    assert_fails("damaged: old/summary.csv is cut short");
}

static void each_counter_is_watched(void **state) {
    (void)state;
    save_run("old", {0});
    save_new({.counters = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}});
    assert_fails("portals_drawn was 0, is 4");
    assert_fails("Failed: 1 row compared, 10 changed.");
}

static void a_missing_row_fails(void **state) {
    (void)state;
    save_run("old", {0}, {.draw = PT_DRAW_WHOLE}, {.tile_width = 32});
    save_new({0}, {.tile_width = 32});
    assert_fails("missing: maze, nested, whole");
    save_new({0}, {.draw = PT_DRAW_WHOLE});
    assert_fails("tile 32x64: not in new");
    save_new({0}, {.draw = PT_DRAW_WHOLE}, {.tile_width = 32}, {.tile_width = 16});
    assert_passes("1 new");
}

static void runs_of_other_work_are_not_comparable(void **state) {
    (void)state;
    save_run("old", {0});
    save_new({.scene = "grid"});
    assert_fails("The runs are not comparable");
    save_new({.frames = 8});
    assert_fails("frames was 4, is 8");
    save_new({.scene_hash = 1});
    assert_fails("the scene or its path changed");
    save_new({.tile_width = 32});
    assert_fails("the tile was 256x64");
    shell("rm -r old new");
    save_run_of("old", NULL, NULL, 0);
    save_run_of("new", NULL, NULL, 0);
    assert_fails("The runs are not comparable");
}

static void default_tiles_that_differ_leave_the_images_to_compare(void **state) {
    (void)state;
    save_run("old", {0});
    save_new({.tile_width = 32, .counters.cell_visits = 9});
    replace_in_file("old/run.json", "256x64", "auto");
    replace_in_file("new/run.json", "256x64", "auto");
    assert_passes("Counters not comparable: 1");
    replace_in_file("new/summary.csv", "0abc", "0abd");
    assert_fails("image_hash");
}

static void save_both_but_for(const char *old_option, const char *new_option, made_up new_row) {
    assert_int_equal(shell("rm -rf old new"), 0);
    save_dated_run("old", "1", "box", ROWS({0}));
    save_dated_run("new", "2", "box", &new_row, 1);
    replace_in_file("new/run.json", old_option, new_option);
}

static void other_options_count_where_they_change_the_work(void **state) {
    (void)state;
    save_both_but_for("depth=4096", "depth=2", (made_up){.counters.cutoffs = 1});
    assert_fails("cutoffs");
    save_both_but_for("bounces=8", "bounces=0", (made_up){0});
    assert_passes("Frame time: +0.0%");
    save_both_but_for("tile=auto", "tile=frame", (made_up){.tile_width = 640});
    assert_fails("the tile was 256x64");
    save_both_but_for("bind=cores", "bind=none", (made_up){0});
    assert_passes("Times not comparable: 1");
    save_both_but_for("bind=cores", "bind=CORES", (made_up){0});
    assert_passes("Frame time: +0.0%");
}

static void times_are_reported_and_never_fail(void **state) {
    (void)state;
    save_run("old", {.scene = "a"}, {.scene = "b"});
    save_new({.scene = "a", .ms = 1.21}, {.scene = "b"});
    assert_passes("Frame time: +10.0%");
}

static void an_incomplete_run_is_refused(void **state) {
    (void)state;
    save_run("old", {0});
    result_folder_close(begin_run("new", NULL, ROWS({0})));
    bool passed;
    const diff_request request = {.old_path = "old", .new_path = "new"};
    assert_bad(results_diff(&request, stdout, &passed, &last_error), "new: the run is incomplete");
    assert_false(passed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(rows_match_whatever_their_isa_and_threads),
        scratch_test(rows_without_a_partner_are_named_and_still_checked),
        scratch_test(warnings_and_lost_rows_are_shown),
        scratch_test(each_counter_is_watched),
        scratch_test(a_missing_row_fails),
        scratch_test(runs_of_other_work_are_not_comparable),
        scratch_test(default_tiles_that_differ_leave_the_images_to_compare),
        scratch_test(other_options_count_where_they_change_the_work),
        scratch_test(times_are_reported_and_never_fail),
        scratch_test(an_incomplete_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
