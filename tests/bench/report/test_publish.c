// ci/publish, against a bare repository in the scratch folder.
#include "bench/results/json_file.h"
#include "tests/bench/report/browser.h"
#include "tests/bench/results/fixtures.h"

#include <stdlib.h>

#define PUBLISH "'" SOURCE_DIR "/ci/publish' "
#define TO_REMOTE " --remote remote.git"
#define REMOTE "git --git-dir=remote.git "
#define COMMIT "git -c user.name=test -c user.email=test@example.invalid commit -q "

static int enter_with_remote(void **state) {
    if (scratch_enter(state)) return -1;
    setenv("GIT_CEILING_DIRECTORIES", *state, 1);
    save_dated_run("first", "2030-01-01T00:00:00Z", "box", ROWS({.scene = "a|*b*", .ms = 2}));
    save_dated_run("second", "2030-01-02T00:00:00Z", "box", ROWS({.scene = "a|*b*", .ms = 1}));
    return shell("git init -q --bare remote.git && " REMOTE
                 "config receive.denyNonFastForwards true");
}
#define remote_test(test) cmocka_unit_test_setup_teardown(test, enter_with_remote, scratch_leave)

static const char *run(int status, const char *command) {
    if (shell("%s", command) != status) fail_msg("%s:\n%.900s", command, text_of_file("output"));
    return text_of_file("output");
}

static void assert_commits(const char *count) {
    assert_string_equal(run(0, REMOTE "rev-list --count --all"), count);
}

static void two_publishes_give_a_two_point_trend(void **state) {
    (void)state;
    run(0, PUBLISH "first" TO_REMOTE " && " PUBLISH "second" TO_REMOTE);
    run(0, "git clone -q --branch results remote.git site");
    run(0, "cmp first/frames.csv site/runs/2030-01-01T00:00:00Z/frames.csv");
    run(0, "tail -n +2 second/summary.csv | cat first/summary.csv - | cmp - site/history.csv");
    assert_contains(drawn_by("site/index.html"), "trend: box: 2030-01-01:2 2030-01-02:1\n");
}

#define PUBLISH_TO_FOLDER "\"$PORTALBENCH\" publish --out site "

static void a_trend_point_leads_to_its_report_and_csv(void **state) {
    (void)state;
    run(0, PUBLISH_TO_FOLDER "first && " PUBLISH_TO_FOLDER "second");
    const char *found = followed_from("site/index.html");
    assert_contains(found,
                    "runs: 2\ncsv: a|*b*,nested,clipped,nearest,avx2,2,640,360,256,64,4,2,2,");
    assert_contains(found, "/site/runs/2030-01-01T00%3A00%3A00Z/report.html: Portal traversal");
    assert_contains(found, ",0,0,1,,,2030-01-01T00:00:00Z,");
    assert_contains(found, "back: Trends\n");
}

static void publishers_of_one_folder_at_the_same_time_all_arrive(void **state) {
    (void)state;
    enum { COUNT = 12 };
    for (int i = 0; i < COUNT; i++) {
        const char name[] = {'_', (char)('a' + i), 0};
        char date[32];
        snprintf(date, sizeof date, "2030-02-%02dT00:00:00Z", 1 + i);
        save_dated_run(name, date, "box", ROWS({.baseline = "nested"}));
    }
    run(0, "for name in _?; do " PUBLISH_TO_FOLDER "$name & done; wait");
    assert_int_equal(count_of(text_of_file("site/history.csv"), "\nmaze,"), COUNT);
    assert_int_equal(count_of(text_of_file("site/history-compare.csv"), "\nmaze,"), COUNT);
    assert_int_equal(count_of(text_of_file("site/runs.json"), "report.html"), COUNT);
}

static void a_released_site_takes_new_runs_with_its_history_whole(void **state) {
    (void)state;
    copy_released("site");
    run(0, "cd site && git init -q -b results && git add . && " COMMIT
           "-m start && git push -q ../remote.git results");
    run(0, PUBLISH "first" TO_REMOTE " && " PUBLISH "second" TO_REMOTE
                   " && git clone -q --branch results remote.git new");
    // Its eight rows and their header keep every cell, and its runs every file.
    run(0, "tr -d '\\r' <site/history.csv >old && head -9 new/history.csv | cut -d, -f-37 | cmp - "
           "old");
    run(0, "cd site && for file in runs/*/*; do cmp $file ../new/$file || exit; done");
    assert_int_equal(count_of(text_of_file("new/history.csv"), "\r\n"), 11);
    assert_int_equal(count_of(text_of_file("new/history-compare.csv"), ",20270102-"), 6);
    assert_int_equal(count_of(text_of_file("new/history-overall.csv"), ",20270102-"), 3);
    assert_false(path_exists("new/.portalbench.lock"));
    const char *found = followed_from("new/index.html#workload=shading+nearest,+96×54");
    assert_contains(found, "runs: 4\ncsv: room,combined,");
    assert_contains(found, "/report.html: Portal traversal: combined against nested on 2 scenes\n");
}

// The site is fetched whole only the first time, so the history itself must keep what was found.
static void a_released_sites_lines_go_on_where_the_options_are_the_same(void **state) {
    (void)state;
    copy_released("site");
    replace_in_file("site/runs/20270102-130548-43f0c6/run.json", "bind=cores", "bind=none");
    replace_in_file("site/history.csv", "\r\nmaze,", "\r\n# A remark\r\n,,,\r\nmaze,");
    run(0, "\"$PORTALBENCH\" report site/history.csv -o page.html");
    assert_contains(text_of_file("page.html"), ";bind none");
    run(0, "cp -R site/runs/20270102-130547-9f5c80 later && "
           "sed -i 's/20270102-130547/20270103-130547/; s/2027-01-02T/2027-01-03T/' later/*");
    run(0, PUBLISH_TO_FOLDER "first && rm -r site/runs && " PUBLISH_TO_FOLDER "later");
    const char *history = text_of_file("site/history.csv");
    assert_int_equal(count_of(history, ",none,4096,8,true\r\n"), 2);
    assert_int_equal(count_of(history, ",cores,4096,8,true\r\n"), 13);
    const char *drawn = drawn_by("site/index.html");
    assert_contains(drawn, "\ntrend: box: 2027-01-02:0.0223 2027-01-03:0.0223\n");
    assert_contains(drawn, "\ntrend: box, bind none: 2027-01-02:0.0228\n");
}

static void the_action_gets_another_name_for_other_options(void **state) {
    (void)state;
    replace_in_file("first/run.json", "depth=4096", "depth=2");
    run(0, PUBLISH_TO_FOLDER "first");
    assert_contains(text_of_file("site/" RESULT_ACTION_FILE), "tile 256x64, max-depth 2\"");
    run(0, PUBLISH_TO_FOLDER "second");
    assert_contains(text_of_file("site/" RESULT_ACTION_FILE), "tile 256x64\"");
}

static void a_wrong_row_is_marked_in_the_history(void **state) {
    (void)state;
    save_run("bad", {.baseline = "nested", .verdict = VERDICT_WRONG, .wrong_pixels = 3});
    run(0, PUBLISH_TO_FOLDER "bad");
    assert_contains(text_of_file("site/history.csv"), ",wrong");
    assert_string_equal(text_of_file("site/" RESULT_ACTION_FILE), "[]\n");
}

static void large_frames_are_gzipped(void **state) {
    (void)state;
    save_run("long", {.frames = 50000});
    run(0, PUBLISH_TO_FOLDER "long && gzip -dc site/runs/*/frames.csv.gz | cmp - long/frames.csv");
    assert_contains(text_of_file("site/runs.json"), "\"frames.csv.gz\"");
}

static void publishing_again_adds_nothing(void **state) {
    (void)state;
    run(0, PUBLISH "first" TO_REMOTE " && " PUBLISH "second" TO_REMOTE);
    assert_contains(run(0, PUBLISH "first" TO_REMOTE), "already");
    assert_commits("2\n");
}

static void ci_gets_a_summary_and_the_actions_json(void **state) {
    (void)state;
    run(0, "GITHUB_STEP_SUMMARY=step.md " PUBLISH "first" TO_REMOTE);
    assert_contains(text_of_file("step.md"), "nested draws a 640x360 frame in 2 ms");
    assert_contains(text_of_file("step.md"), "\n| a\\|\\*b\\* | nested, clipped | ");
    json_t *entries;
    const char *name, *unit;
    double value;
    assert_ok(json_file_read("first/" RESULT_ACTION_FILE, &entries, &last_error));
    assert_int_equal(
        json_unpack(entries, "[{s:s, s:s, s:F}!]", "name", &name, "unit", &unit, "value", &value),
        0);
    assert_contains(name, "a|*b*, nested, clipped");
    assert_string_equal(unit, "ms");
    assert_true(value == 2);
    json_decref(entries);
    scratch_write("second/" RESULT_JOB_SUMMARY_FILE, "mine");
    run(0, PUBLISH "second" TO_REMOTE);
    assert_string_equal(text_of_file("second/" RESULT_JOB_SUMMARY_FILE), "mine");
}

// The checkout's hook publishes the other run at the worst moment: just before the push.
static void a_race_loses_nothing_and_the_checkout_is_untouched(void **state) {
    (void)state;
    run(0, "git init -q work && cd work && git remote add origin ../remote.git && "
           "echo a >staged && git add staged");
    scratch_write("work/.git/hooks/pre-push",
                  "#!/bin/sh\nrm \"$0\"\nunset GIT_DIR\ncd ..\n" PUBLISH "second" TO_REMOTE "\n");
    run(0, "chmod +x work/.git/hooks/pre-push && cd work && " PUBLISH "../first");
    assert_commits("2\n");
    const char *history = run(0, REMOTE "show results:history.csv");
    assert_int_equal(count_of(history, ",box,"), 2);
    assert_string_equal(run(0, "git -C work status --short"), "A  staged\n");
}

static void jobs_at_the_same_time_all_arrive(void **state) {
    (void)state;
    save_run("third", {0});
    run(0, PUBLISH "first" TO_REMOTE " & " PUBLISH "second" TO_REMOTE " & " PUBLISH
                   "third" TO_REMOTE "; wait");
    assert_int_equal(count_of(run(0, REMOTE "show results:history.csv"), ",nested,"), 3);
    assert_int_equal(count_of(run(0, REMOTE "ls-tree -r results"), "/summary.csv"), 3);
}

static void other_files_and_later_columns_are_kept(void **state) {
    (void)state;
    run(0, "git init -q -b pages site && cd site && echo mine >README && "
           "sed '1s/\\r/,later\\r/; 2s/\\r/,kept\\r/' ../first/summary.csv >history.csv && "
           "git add . && " COMMIT "-m start && git push -q ../remote.git pages");
    run(0, PUBLISH "second --branch=pages" TO_REMOTE);
    assert_string_equal(run(0, REMOTE "show pages:README"), "mine\n");
    const char *history = run(0, REMOTE "show pages:history.csv");
    assert_contains(history, ",kept\r\n");
    assert_contains(history, ",8,true,\r\n");
}

static void a_site_of_someone_else_is_not_replaced(void **state) {
    (void)state;
    run(0, "git init -q -b results site && cd site && echo mine >index.html && git add . && " COMMIT
           "-m start && git push -q ../remote.git results");
    assert_contains(run(2, PUBLISH "first" TO_REMOTE), "index.html of its own");
    assert_commits("1\n");
    run(0, "rm -rf site && " PUBLISH_TO_FOLDER "first && echo mine >site/index.html");
    assert_contains(run(2, PUBLISH_TO_FOLDER "second"), "index.html of its own");
}

static void files_for_ci_of_someone_else_are_not_replaced(void **state) {
    (void)state;
    run(0, "git init -q -b results site && cd site && echo mine >job-summary.md && git add . "
           "&& " COMMIT "-m start && git push -q ../remote.git results");
    assert_contains(run(2, PUBLISH "first" TO_REMOTE), "job-summary.md of its own");
    assert_commits("1\n");
    run(0, "mv site/job-summary.md site/smaller-is-better.json");
    assert_contains(run(2, PUBLISH_TO_FOLDER "first"), "smaller-is-better.json of its own");
}

static void what_is_not_a_whole_run_is_refused(void **state) {
    (void)state;
    result_folder_close(begin_run("cut", NULL, ROWS({0})));
    assert_contains(run(2, PUBLISH "cut" TO_REMOTE), "incomplete");
    run_request request = plain_request();
    request.shard = request.shard_count = 2;
    save_run_of("shard", &request, ROWS({0}));
    assert_contains(run(2, PUBLISH "shard" TO_REMOTE), "merge the shards");
    assert_contains(run(2, "sed -i '$d' second/summary.csv && " PUBLISH "second" TO_REMOTE),
                    "second/summary.csv is cut short");
    assert_contains(run(2, PUBLISH "first --branch 'a..b'" TO_REMOTE), "branch");
    assert_contains(run(2, PUBLISH "first --remote"), "usage");
    assert_contains(run(3, PUBLISH "first --remote nowhere.git"), "nowhere.git");
    assert_commits("0\n");
}

static void a_remote_that_refuses_is_not_asked_for_ever(void **state) {
    (void)state;
    scratch_write("remote.git/hooks/pre-receive", "#!/bin/sh\necho no rights; exit 1\n");
    assert_contains(run(3, "chmod +x remote.git/hooks/pre-receive && " PUBLISH "first" TO_REMOTE),
                    "no rights");
}

int main(void) {
    setenv("PORTALBENCH", PORTALBENCH_PATH, 1);
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
    unsetenv("GITHUB_STEP_SUMMARY");
    const struct CMUnitTest tests[] = {
        remote_test(two_publishes_give_a_two_point_trend),
        remote_test(a_trend_point_leads_to_its_report_and_csv),
        remote_test(publishers_of_one_folder_at_the_same_time_all_arrive),
        remote_test(a_released_site_takes_new_runs_with_its_history_whole),
        remote_test(a_released_sites_lines_go_on_where_the_options_are_the_same),
        remote_test(the_action_gets_another_name_for_other_options),
        remote_test(a_wrong_row_is_marked_in_the_history),
        remote_test(large_frames_are_gzipped),
        remote_test(publishing_again_adds_nothing),
        remote_test(ci_gets_a_summary_and_the_actions_json),
        remote_test(a_race_loses_nothing_and_the_checkout_is_untouched),
        remote_test(jobs_at_the_same_time_all_arrive),
        remote_test(other_files_and_later_columns_are_kept),
        remote_test(a_site_of_someone_else_is_not_replaced),
        remote_test(files_for_ci_of_someone_else_are_not_replaced),
        remote_test(what_is_not_a_whole_run_is_refused),
        remote_test(a_remote_that_refuses_is_not_asked_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
