#include "bench/report/report.h"
#include "bench/report/thumbnail.h"
#include "scenes/base/png.h"
#include "scenes/catalog/catalog.h"
#include "tests/bench/report/browser.h"
#include "tests/bench/results/fixtures.h"

#include <string.h>

#define report(...)                                                                                \
    report_write((const char *[]){__VA_ARGS__},                                                    \
                 sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), "page.html", &last_error)

#define BASE .renderer = "combined", .baseline = "combined"
#define SIDE(n) .scene = "grid:side=" #n, .parameter = "side", .value = #n

static void save_thumbnail(const char *folder, const char *scene_argument) {
    scene *shown;
    pt_renderer *renderer;
    assert_ok(pt_scene_open(scene_argument, NULL, &shown, &last_error));
    assert_ok(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, &last_error));
    assert_ok(thumbnail_save(folder, shown, renderer, &last_error));
    pt_renderer_destroy(renderer);
    scene_destroy(shown);
}

static void a_comparison_is_drawn_from_its_rows(void **state) {
    (void)state;
    save_run("run", {.scene = "room", BASE, .ms = 4, .counters.cell_visits = 80},
             {.scene = "room",
              .baseline = "combined",
              .counters.cell_visits = 20,
              .ms = 2,
              .speedup = 2,
              .verdict = VERDICT_FASTER},
             {.scene = "room", .threads = 4, .ms = 1.25}, {BASE, .ms = 16},
             {.baseline = "combined", .ms = 2, .speedup = 8, .verdict = VERDICT_FASTER});
    save_thumbnail("run", "room");
    assert_ok(report("run"));
    const char *drawn = drawn_by("page.html");
    static const char *const lines[] = {
        "text: Portal traversal: combined against nested on 2 scenes\n",
        "text: Under clipped (2 threads), nested is faster than combined, at 4.000x",
        "text: maze 8.000× faster maze: 7.920× to 8.080×\ntext: room 2.000× faster",
        "text: portalbench render room --frame 2 --variant combined -o slow.png\n",
        "text: nested, clipped 20 0.250×\n",
        "key: combined, clipped: 4.00 ms at 3\n",
        "last speed-up\ntext: Scene in detail: room\n",
        "text: All scenes 4.000× faster",
        "ranking: ms: 2 8\n",
        "path: nested, clipped: 0:1 1:2 2:3 3:2\n",
        "distribution: combined, clipped: 0:2 1:2 5:2 10:2 15:2 20:2 25:2 30:4 ",
        "75:4 80:6 ",
        "scaling: nested, clipped: 2:1 4:1.6\n",
        "phases: fill: 2 1\n",
        "workers: worker 1: 50 50\n",
        "image: 192x108\n",
        "last scene\ntext: Scene in detail: maze\npath: combined, clipped: 0:8 1:16 2:24 3:16\n",
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) assert_contains(drawn, lines[i]);
    assert_int_equal(count_of(drawn, "trend: "), 0);
}

static void a_sweep_marks_crossings_but_not_noise(void **state) {
    (void)state;
    save_run("run", {SIDE(4), .ms = 1}, {SIDE(16), .ms = 4}, {SIDE(64), .ms = 16},
             {SIDE(4), .renderer = "frustum", .ms = 2}, {SIDE(16), .renderer = "frustum", .ms = 2},
             {SIDE(64), .renderer = "frustum", .ms = 2},
             {SIDE(16), .renderer = "combined", .ms = 4.04},
             {SIDE(64), .renderer = "combined", .ms = 15.9});
    assert_ok(report("run"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "sweep: nested: 4:1 16:4 64:16\n");
    assert_contains(drawn, "sweep: crossing: 8:2\n");
    assert_contains(drawn, "text: frustum overtakes nested between 4 and 16\n");
}

static void a_lead_within_the_intervals_is_no_crossing(void **state) {
    (void)state;
    save_run(
        "run", {SIDE(4), BASE}, {SIDE(16), BASE},
        {SIDE(4), .baseline = "combined", .ms = 0.5, .speedup = 1.005, .verdict = VERDICT_UNCLEAR},
        {SIDE(16), .baseline = "combined", .ms = 2, .speedup = 0.5, .verdict = VERDICT_SLOWER});
    assert_ok(report("run"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "sweep: nested: 4:0.5 16:2\n");
    assert_int_equal(count_of(drawn, "crossing"), 0);
}

static void several_runs_give_a_line_for_each_machine(void **state) {
    (void)state;
    save_dated_run("1", "2030-01-01T00:00:00Z", "old", ROWS({.ms = 2}, {.scene = "b", .ms = 8}));
    save_dated_run("2", "2030-01-02T00:00:00Z", "new", ROWS({.threads = 8, .ms = 0.5}));
    save_dated_run("3", "2030-01-03T00:00:00Z", "old",
                   ROWS({.ms = 1, .tile_width = 32}, {.scene = "b", .ms = 4},
                        {.scene = "b", .renderer = "planes"}));
    assert_ok(report("3", "1", "2", "1/summary.csv"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "nested against planes on 2 scenes");
    assert_contains(drawn, "trend: old: 2030-01-01:4 2030-01-03:2\n");
    assert_contains(drawn, "trend: new: 2030-01-02:0.5\n");
    assert_contains(drawn, "address again\ntext: Scene in detail: b\n");
}

#define save_day(day, ...)                                                                         \
    save_dated_run(#day, "2030-01-0" #day "T00:00:00Z", "box", ROWS(__VA_ARGS__))

static void only_runs_of_the_same_work_are_joined(void **state) {
    (void)state;
    save_day(1, {.ms = 2});
    save_day(2, {.ms = 3, .frames = 8});
    save_day(3, {.ms = 4, .scene_hash = 1});
    save_day(4, {.ms = 2});
    save_day(5, {.scene = "other", .ms = 9});
    assert_ok(report("1", "2", "3", "4", "5"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, ": 2030-01-01:2 2030-01-04:2\n");
    assert_contains(drawn, "trend: 1 scene of 8 frames: 2030-01-02:3\n");
    assert_contains(drawn, ": 2030-01-03:4\n");
    assert_contains(drawn, ": 2030-01-05:9\n");
}

static void views_and_depth_are_other_work(void **state) {
    (void)state;
    save_day(1, {.ms = 2});
    save_day(2, {.ms = 1, .views = 64});
    save_day(3, {.ms = 3, .with_depth = true});
    save_day(4, {.ms = 2});
    assert_ok(report("1", "2", "3", "4"));
    assert_contains(drawn_by("page.html"), "trend: box: 2030-01-01:2 2030-01-04:2\n");
}

static void a_binding_a_limit_or_a_chosen_tile_has_its_own_line(void **state) {
    (void)state;
    save_day(1, {.ms = 2});
    save_day(2, {.ms = 3});
    save_day(3, {.ms = 4, .counters.cutoffs = 9});
    save_day(4, {.ms = 5, .counters.cutoffs = 7});
    save_day(5, {.ms = 6});
    save_day(6, {.ms = 7, .tile_width = 16});
    save_day(7, {.ms = 8});
    save_day(8, {.ms = 9, .tile_width = 32});
    replace_in_file("2/run.json", "bind=cores", "bind=none");
    replace_in_file("3/run.json", "depth=4096", "depth=1");
    replace_in_file("4/run.json", "depth=4096", "depth=2");
    replace_in_file("5/run.json", "bounces=8", "bounces=0");
    replace_in_file("6/run.json", "tile=auto", "tile=16x64");
    replace_in_file("7/run.json", "bind=cores", "bind=none");
    assert_ok(report("1", "2", "3", "4", "5", "6", "7", "8"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "trend: box: 2030-01-01:2 2030-01-08:9\n");
    assert_contains(drawn, "trend: box, bind none: 2030-01-02:3 2030-01-07:8\n");
    assert_contains(drawn, "trend: box, max-depth 1: 2030-01-03:4\n");
    assert_contains(drawn, "trend: box, max-depth 2: 2030-01-04:5\n");
    assert_contains(drawn, "trend: box, max-bounces 0: 2030-01-05:6\n");
    assert_contains(drawn, "trend: box, tile 16×64: 2030-01-06:7\n");
}

static void a_lasting_step_is_marked_but_not_one_odd_run(void **state) {
    (void)state;
    save_day(1, {.ms = 2});
    save_day(2, {.ms = 2.02});
    save_day(3, {.ms = 3});
    save_day(4, {.ms = 3.02});
    save_day(5, {.ms = 3});
    save_day(6, {.ms = 6});
    save_day(7, {.ms = 3});
    assert_ok(report("1", "2", "3", "4", "5", "6", "7"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "trend: step: 2030-01-03:3\n");
    assert_contains(drawn, "text: Step of +49.6% to 3.00 ms on 2030-01-03");
}

static void a_wrong_row_shows_its_image_and_enters_no_trend(void **state) {
    (void)state;
    save_day(1, {BASE},
             {.baseline = "combined", .ms = 0.5, .speedup = 2, .verdict = VERDICT_FASTER});
    save_day(2, {BASE},
             {.baseline = "combined",
              .ms = 0.1,
              .speedup = 10,
              .verdict = VERDICT_WRONG,
              .wrong_pixels = 5});
    results run = {0};
    assert_ok(results_read("2", SMALL_TABLES, &run, &last_error));
    assert_ok(folder_create("2/differences", &last_error));
    assert_ok(
        image_write_png(layout_differences_path("2/differences", results_verify(&run)->config).text,
                        (const uint32_t[6]){0}, (pt_size){3, 2}, 0, &last_error));
    results_free(&run);
    assert_ok(report("1", "2"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "image: 3x2\n");
    assert_contains(drawn, "\ntrend: box: 2030-01-01:0.5\n");
    assert_contains(drawn, "speedup-trend: box: 2030-01-01:2\n");
    assert_contains(drawn, "text: 1 run drew a wrong picture, most recently on 2030-01-02");
}

static void long_names_fit_and_missing_intervals_are_named(void **state) {
    (void)state;
    save_run("run", {BASE, .ms = 9.5},
             {.renderer = "a-variant-with-a-really-long-name-of-its-own",
              .baseline = "combined",
              .ms = 9.4,
              .verdict = VERDICT_UNCLEAR,
              .lacks_interval = true});
    assert_ok(report("run"));
    const char *drawn = drawn_by("page.html");
    assert_contains(drawn, "text: There are too few rounds for intervals");
    assert_contains(drawn, "ranking: ms: 9.5 9.4\n");
}

static void names_stay_text(void **state) {
    (void)state;
#define NAME "</script><!--<script><img src=x>&amp;\"/* data */"
    result_folder_close(begin_run(
        "run", NULL,
        ROWS({.scene = NAME, .baseline = "nested", .verdict = VERDICT_WRONG, .wrong_pixels = 1})));
    assert_ok(report("run"));
    assert_null(strstr(text_of_file("page.html"), "<img"));
    const char *drawn = drawn_by("page.html");
#define SHOWN "&lt;/script&gt;&lt;!--&lt;script&gt;&lt;img src=x&gt;&amp;amp;\"/* data */"
    assert_contains(drawn, "1 pixel wrong in " SHOWN ".\n");
    assert_contains(drawn, "text: Scene in detail: " SHOWN "\n");
    assert_contains(drawn, "text: This run is incomplete");
}

static void a_long_path_keeps_the_page_small(void **state) {
    (void)state;
    save_run("short", {0});
    assert_ok(report("short"));
    const size_t size = strlen(text_of_file("page.html"));
    save_run("long", {.frames = 10000});
    assert_ok(report("long"));
    assert_in_range(strlen(text_of_file("page.html")), size, size + 2000);
}

static void the_last_frame_does_not_crowd_the_axis(void **state) {
    (void)state;
    save_run("run", {.frames = 32});
    assert_ok(report("run"));
    assert_contains(drawn_by("page.html"), " 31:");
}

static void what_holds_no_results_is_refused(void **state) {
    (void)state;
    scratch_write("notes.csv", "a,b\n1,2\n");
    assert_bad(report("."), "not a result folder");
    assert_bad(report("notes.csv"), "notes.csv: no header line");
    const char *path = "a-file-whose-long-name-must-still-be-part-of-the-message.csv";
    scratch_write(path, "");
    assert_bad(report(path), path);
    assert_false(path_exists("page.html"));
}

static void respelt_dates_are_taken_from_the_ids(void **state) {
    (void)state;
    save_day(1, {.ms = 2});
    save_day(2, {.ms = 3});
    replace_in_file("1/summary.csv", "2030-01-01T00:00:00Z,2030-01-01T00:00:00Z",
                    "20300901-120000-abcdef,1/9/2030 12:00");
    replace_in_file("2/summary.csv", "2030-01-02T00:00:00Z,2030-01-02T00:00:00Z",
                    "20301001-230000-abcdef,2030-10-02 04:30:00+05:30");
    assert_ok(report("1/summary.csv", "2/summary.csv"));
    assert_contains(drawn_by("page.html"), "trend: box: 2030-09-01:2 2030-10-01:3\n");
    replace_in_file("1/summary.csv", "20300901-120000-abcdef", "mine");
    assert_bad(report("1/summary.csv"),
               "1/summary.csv: the date of run \"mine\" is \"1/9/2030 12:00\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_comparison_is_drawn_from_its_rows),
        scratch_test(a_sweep_marks_crossings_but_not_noise),
        scratch_test(a_lead_within_the_intervals_is_no_crossing),
        scratch_test(several_runs_give_a_line_for_each_machine),
        scratch_test(only_runs_of_the_same_work_are_joined),
        scratch_test(views_and_depth_are_other_work),
        scratch_test(a_binding_a_limit_or_a_chosen_tile_has_its_own_line),
        scratch_test(a_lasting_step_is_marked_but_not_one_odd_run),
        scratch_test(a_wrong_row_shows_its_image_and_enters_no_trend),
        scratch_test(long_names_fit_and_missing_intervals_are_named),
        scratch_test(names_stay_text),
        scratch_test(a_long_path_keeps_the_page_small),
        scratch_test(the_last_frame_does_not_crowd_the_axis),
        scratch_test(respelt_dates_are_taken_from_the_ids),
        scratch_test(what_holds_no_results_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
