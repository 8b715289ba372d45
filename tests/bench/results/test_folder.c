#include "bench/results/integrity.h"
#include "tests/bench/results/fixtures.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

static pt_status try_open(const char *path, folder_mode mode, run_request request) {
    result_folder *folder;
    const pt_status status = result_folder_open(path, mode, &request, &folder, &last_error);
    result_folder_close(folder);
    return status;
}

static size_t rows_in(const char *path, result_table table) {
    results read = {0};
    assert_ok(results_read(path, ALL_TABLES, &read, &last_error));
    const size_t count = results_count(&read, table);
    results_free(&read);
    return count;
}

static pt_status try_read_complete(const char *path) {
    results read = {0};
    const pt_status status = results_read_complete(path, ALL_TABLES, &read, &last_error);
    results_free(&read);
    return status;
}

static void a_finished_run_reads_back_with_its_facts(void **state) {
    (void)state;
    save_run("deep/run", {.scene = "a"}, {.scene = "b"});
    results read = {0};
    assert_ok(results_read_complete("deep/run", ALL_TABLES, &read, &last_error));
    assert_int_equal(results_count(&read, TABLE_FRAMES), 16);
    assert_string_equal(run_word(read.run, "command", 2), "quick");
    assert_string_equal(run_option_value(read.run, "tile"), "256x64");
    assert_contains(run_text(read.run, "flags"), "-ffp-contract=off");
    const summary_row *row = &results_summary(&read)[1];
    assert_string_equal(row->run_id, run_text(read.run, "run_id"));
    assert_int_equal(strlen(row->date), strlen("2000-01-01T00:00:00Z"));
    assert_string_equal(row->machine, run_text(read.run, "machine"));
    assert_false(path_exists("deep/run/" RESULT_PROGRESS_FILE));
    results_free(&read);
}

static void results_are_not_replaced_unasked(void **state) {
    (void)state;
    save_run("run", {0});
    assert_bad(try_open("run", FOLDER_CREATE, plain_request()), "--overwrite");
    assert_int_equal(shell("mkdir theirs && echo mine >theirs/summary.csv"), 0);
    assert_bad(try_open("theirs", FOLDER_CREATE, plain_request()), "summary.csv");
    assert_bad(try_open("theirs", FOLDER_RESUME, plain_request()), "no run.json");
    assert_string_equal(text_of_file("theirs/summary.csv"), "mine\n");
    assert_ok(try_read_complete("run"));
}

static const char *files_in(const char *folder) {
    shell("cd %s && find . -type f | LC_ALL=C sort | tr '\\n' ' '", folder);
    return text_of_file("output");
}

static void overwriting_removes_only_the_runs_own_files(void **state) {
    (void)state;
    result_folder *folder = begin_run("run", NULL, ROWS({.baseline = "nested", .wrong_pixels = 1}));
    const result_config *config = results_summary(result_folder_results(folder))->config;
    scratch_write(layout_differences_path("run/differences", config).text, "ours");
    scratch_write(layout_thumbnail_path("run", "maze").text, "ours");
    assert_ok(result_folder_finish(folder, &last_error));
    result_folder_close(folder);
    assert_int_equal(shell("cd run && touch notes.csv report.html job-summary.md "
                           "thumbnails/IMG_20240131.png differences/a-0123abcd.png"),
                     0);
    assert_ok(try_open("run", FOLDER_OVERWRITE, plain_request()));
    assert_string_equal(files_in("run"),
                        "./differences/a-0123abcd.png ./job-summary.md ./notes.csv ./progress.json "
                        "./run.json ./thumbnails/IMG_20240131.png ");
}

static void a_users_file_with_the_name_of_a_result_is_not_overwritten(void **state) {
    (void)state;
    scratch_write("theirs/report.html", "mine");
    assert_bad(try_open("theirs", FOLDER_OVERWRITE, plain_request()), "theirs/report.html is not");
    scratch_write("theirs/run.json", "{}");
    assert_bad(try_open("theirs", FOLDER_OVERWRITE, plain_request()), "not a portalbench run");
    run_request request = plain_request();
    request.command = "run";
    result_folder_close(begin_run("run", &request, ROWS({0})));
    scratch_write("run/compare.csv", "mine");
    assert_bad(try_open("run", FOLDER_OVERWRITE, request), "run/compare.csv is not");
    assert_bad(try_open("run", FOLDER_RESUME, request), "run/compare.csv is not");
    assert_string_equal(text_of_file("run/compare.csv"), "mine");
    assert_true(path_exists("run/summary.csv"));
}

static void a_released_folder_opens_and_is_overwritten_safely(void **state) {
    (void)state;
    copy_released("compared");
    results read = {0};
    assert_ok(results_read_complete("compared", ALL_TABLES, &read, &last_error));
    assert_ok(integrity_check(&read, ALL_TABLES, ALL_TABLES, &last_error));
    const summary_row *row = results_summary(&read);
    assert_true(row->typical_ms > 0 && row->picture == PICTURE_RIGHT);
    assert_string_equal(results_compare(&read)->run_id, row->run_id);
    results_free(&read);
    assert_int_equal(shell("cd compared && touch overall.csv thumbnails/0123456789abcdef.png"), 0);
    assert_bad(try_open("compared", FOLDER_OVERWRITE, plain_request()), "overall.csv is not");
    assert_int_equal(remove("compared/overall.csv"), 0);
    assert_ok(try_open("compared", FOLDER_OVERWRITE, plain_request()));
    assert_string_equal(files_in("compared"),
                        "./progress.json ./run.json ./thumbnails/0123456789abcdef.png ");
}

static void a_released_run_is_resumed_with_the_new_columns(void **state) {
    (void)state;
    copy_released("interrupted");
    json_t *run;
    assert_ok(run_read("interrupted/run.json", &run, &last_error));
    json_object_set_new(run, "inputs", json_array());
    json_object_set_new(run, "commit", json_string("later"));
    result_folder *folder;
    assert_ok(result_folder_open_for("interrupted", FOLDER_RESUME, run, &folder, &last_error));
    results rows = {0};
    add_made_up(&rows, (made_up){.scene = "broken.json"});
    assert_ok(result_folder_save_scene(folder, &rows, &last_error));
    assert_ok(result_folder_finish(folder, &last_error));
    result_folder_close(folder);
    results_free(&rows);
    assert_int_equal(rows_in("interrupted", TABLE_SUMMARY), 2);
    assert_int_equal(count_of(text_of_file("interrupted/frames.csv"), run_text(run, "run_id")), 12);
    assert_int_equal(count_of(text_of_file("interrupted/summary.csv"), ",later,"), 1);
    assert_int_equal(count_of(text_of_file("interrupted/run.json"), "and later finished it"), 1);
    json_decref(run);
}

static void a_finished_run_that_lost_rows_is_not_resumed_as_whole(void **state) {
    (void)state;
    save_run("run", {0});
    assert_int_equal(remove("run/summary.csv"), 0);
    assert_bad(try_open("run", FOLDER_RESUME, plain_request()), "run/summary.csv is missing");
}

static void the_typical_time_ignores_a_stall(void **state) {
    (void)state;
    results rows = {0};
    add_made_up(&rows, (made_up){.ms = 2, .rounds = 3});
    ((frame_row *)results_row(&rows, TABLE_FRAMES, 4))->ms = 500;
    result_folder *folder = begin_run("run", NULL, NULL, 0);
    assert_ok(result_folder_save_scene(folder, &rows, &last_error));
    const summary_row *row = results_summary(result_folder_results(folder));
    assert_true(row->typical_ms == 2 && row->slowest_ms == 3 && row->slowest_frame == 2);
    result_folder_close(folder);
    results_free(&rows);
}

static void two_runs_cannot_write_one_folder(void **state) {
    (void)state;
    result_folder *first = begin_run("run", NULL, ROWS({0}));
    assert_bad(try_open("run", FOLDER_OVERWRITE, plain_request()), "another run");
    result_folder_close(first);
    assert_int_equal(rows_in("run", TABLE_SUMMARY), 1);
}

static void a_crash_in_the_middle_of_a_save_costs_only_that_scene(void **state) {
    (void)state;
    result_folder_close(begin_run("run", NULL, ROWS({.scene = "a"})));
    assert_int_equal(
        shell("tail -n 3 run/frames.csv | sed s/^a/b/ >torn && cat torn >>run/frames.csv &&"
              "printf 'b,\"nes' | tee -a run/summary.csv run/compare.csv"),
        0);
    assert_int_equal(rows_in("run", TABLE_FRAMES), 8);
    assert_bad(try_read_complete("run"), "incomplete");

    result_folder *folder = begin_run("run", NULL, NULL, 0);
    assert_true(results_have_scene(result_folder_results(folder), "a"));
    assert_false(results_have_scene(result_folder_results(folder), "b"));
    result_folder_close(folder);
    assert_bad(try_read_complete("run/summary.csv"), "incomplete");

    save_run("run", {.scene = "b"});
    save_run("unbroken", {.scene = "a"}, {.scene = "b"});
    assert_ok(try_read_complete("run"));
    assert_int_equal(shell("cut -d, -f-15 run/frames.csv >times && "
                           "cut -d, -f-15 unbroken/frames.csv | cmp - times"),
                     0);
    assert_int_equal(shell("cut -d, -f30 run/summary.csv | uniq | grep -c ."), 0);
    assert_string_equal(text_of_file("output"), "2\n"); // The header, and one run_id.
    assert_false(path_exists("run/compare.csv"));
}

static void a_run_that_stopped_before_recording_any_progress_is_resumed(void **state) {
    (void)state;
    result_folder_close(begin_run("run", NULL, NULL, 0));
    assert_int_equal(remove("run/" RESULT_PROGRESS_FILE), 0);
    save_run("run", {0});
    assert_int_equal(rows_in("run", TABLE_SUMMARY), 1);
}

static void a_full_disk_leaves_the_earlier_scenes(void **state) {
    (void)state;
    result_folder *folder = begin_run("run", NULL, ROWS({.scene = "a"}));
    const char *before = text_of_file("run/frames.csv");
    results rows = {0};
    add_made_up(&rows, (made_up){.scene = "b", .frames = 500});
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max});
    const pt_status status = result_folder_save_scene(folder, &rows, &last_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    result_folder_close(folder);
    results_free(&rows);
    assert_int_equal(status, PT_SYSTEM_ERROR);
    assert_contains(last_error.message, "run/frames.csv: ");
    assert_string_equal(text_of_file("run/frames.csv"), before);
    assert_bad(try_read_complete("run"), "incomplete");
}

static void saving_a_scene_does_not_rewrite_earlier_ones(void **state) {
    (void)state;
    struct stat before, after;
    result_folder_close(begin_run("run", NULL, ROWS({.scene = "a"})));
    assert_int_equal(shell("ln run/frames.csv same-file"), 0);
    stat("same-file", &before);
    save_run("run", {.scene = "b"});
    stat("same-file", &after);
    assert_true(after.st_size > before.st_size);
}

static void only_the_same_run_is_resumed(void **state) {
    (void)state;
    result_folder_close(begin_run("run", NULL, ROWS({0})));
    run_request other = plain_request();
    other.options = (run_option[]){{"tile", "256x64"}, {"threshold", "5"}};
    assert_bad(try_open("run", FOLDER_RESUME, other), "--threshold=2 against --threshold=5");
    other = plain_request();
    other.scenes = (const char *[]){"full"};
    assert_bad(try_open("run", FOLDER_RESUME, other), "the scenes differ");
    other = plain_request();
    other.shard = other.shard_count = 2;
    assert_bad(try_open("run", FOLDER_RESUME, other), "shard 1/1, not 2/2");
    replace_in_file("run/run.json", "\"machine\": \"", "\"machine\": \"not ");
    assert_bad(try_open("run", FOLDER_RESUME, plain_request()), "another machine");
}

static void a_table_edited_during_an_interruption_is_not_cut(void **state) {
    (void)state;
    result_folder_close(begin_run("run", NULL, ROWS({0})));
    replace_in_file("run/summary.csv", "maze", "my maze");
    const char *edited = text_of_file("run/summary.csv");
    assert_bad(try_open("run", FOLDER_RESUME, plain_request()), "summary.csv: changed since");
    assert_string_equal(text_of_file("run/summary.csv"), edited);
}

static void a_later_format_or_a_foreign_file_is_refused(void **state) {
    (void)state;
    save_run("run", {0});
    replace_in_file("run/run.json", "\"format_version\": 1", "\"format_version\": 2");
    assert_bad(try_read_complete("run"), "needs a newer portalbench");
    scratch_write("run/run.json", "[]");
    assert_bad(try_read_complete("run"), "not a portalbench run");
    scratch_write("run/run.json", "{\n\"a\": ");
    assert_bad(try_read_complete("run"), "run/run.json: line 2");
    assert_bad(try_read_complete("nowhere"), "nowhere: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_finished_run_reads_back_with_its_facts),
        scratch_test(results_are_not_replaced_unasked),
        scratch_test(overwriting_removes_only_the_runs_own_files),
        scratch_test(a_users_file_with_the_name_of_a_result_is_not_overwritten),
        scratch_test(a_released_folder_opens_and_is_overwritten_safely),
        scratch_test(a_released_run_is_resumed_with_the_new_columns),
        scratch_test(a_finished_run_that_lost_rows_is_not_resumed_as_whole),
        scratch_test(the_typical_time_ignores_a_stall),
        scratch_test(two_runs_cannot_write_one_folder),
        scratch_test(a_crash_in_the_middle_of_a_save_costs_only_that_scene),
        scratch_test(a_run_that_stopped_before_recording_any_progress_is_resumed),
        scratch_test(a_full_disk_leaves_the_earlier_scenes),
        scratch_test(saving_a_scene_does_not_rewrite_earlier_ones),
        scratch_test(only_the_same_run_is_resumed),
        scratch_test(a_table_edited_during_an_interruption_is_not_cut),
        scratch_test(a_later_format_or_a_foreign_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
