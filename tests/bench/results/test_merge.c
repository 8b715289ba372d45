#include "bench/results/merge.h"
#include "tests/bench/results/fixtures.h"

static void save_shard(const char *path, uint32_t number, uint32_t count, const char *scene_name) {
    run_request request = plain_request();
    request.shard = number;
    request.shard_count = count;
    save_run_of(path, &request, &(made_up){.scene = scene_name}, scene_name != NULL);
}

static pt_status merge_and_close(const char *const *shards, size_t count, const char *out,
                                 folder_mode mode) {
    result_folder *merged;
    const pt_status status = results_merge(shards, count, out, mode, &merged, &last_error);
    result_folder_close(merged);
    return status;
}

#define merge(mode, out, ...)                                                                      \
    merge_and_close((const char *[]){__VA_ARGS__},                                                 \
                    sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), out, mode)

static void shards_become_one_run(void **state) {
    (void)state;
    save_shard("1", 1, 3, "a");
    save_shard("2", 2, 3, "b");
    save_shard("3", 3, 3, NULL);
    scratch_write("1/benchmark.json", "{\"context\": {}, \"benchmarks\": [{\"name\": \"a\"}]}");
    scratch_write("2/benchmark.json", "{\"context\": {}, \"benchmarks\": [{\"name\": \"b\"}]}");
    replace_in_file("2/run.json", "\"machine\": \"", "\"machine\": \"another ");
    scratch_write(layout_thumbnail_path("2", "b").text, "b\n");
    assert_ok(merge(FOLDER_CREATE, "all", "3", "2", "1"));

    results read = {0};
    assert_ok(results_read_complete("all", ALL_TABLES, &read, &last_error));
    assert_int_equal(results_count(&read, TABLE_SUMMARY), 2);
    assert_int_equal(results_count(&read, TABLE_FRAMES), 16);
    assert_string_equal(results_summary(&read)[1].config->scene, "b");
    for (size_t i = 0; i < 2; i++)
        assert_string_equal(results_summary(&read)[i].run_id, run_text(read.run, "run_id"));
    assert_int_equal(run_shard_of(read.run).count, 1);
    assert_int_equal(json_array_size(json_object_get(read.run, "merged_from")), 3);
    assert_contains(run_word(read.run, "warnings", 0), "different machines");
    assert_int_equal(count_of(text_of_file("all/benchmark.json"), "\"name\""), 2);
    assert_string_equal(text_of_file(layout_thumbnail_path("all", "b").text), "b\n");
    results_free(&read);

    const char *summary = text_of_file("all/summary.csv");
    assert_bad(merge(FOLDER_CREATE, "all", "1", "2", "3"), "already holds results");
    assert_ok(merge(FOLDER_OVERWRITE, "all", "1", "2", "3"));
    assert_string_equal(text_of_file("all/summary.csv"), summary);

    assert_int_equal(remove("1/benchmark.json"), 0);
    assert_bad(merge(FOLDER_OVERWRITE, "all", "1", "2", "3"), "1/benchmark.json is missing");
    assert_int_equal(count_of(text_of_file("all/benchmark.json"), "\"name\""), 2);
}

static void shards_that_are_not_one_whole_run_are_refused(void **state) {
    (void)state;
    save_shard("1", 1, 2, "a");
    save_shard("2", 2, 2, "b");
    save_shard("again", 2, 2, "b");
    save_shard("third", 2, 3, "b");
    assert_bad(merge(FOLDER_CREATE, "all", "1"), "shard 2/2 is missing");
    assert_bad(merge(FOLDER_CREATE, "all", "2"), "shard 1/2 is missing");
    assert_bad(merge(FOLDER_CREATE, "all", "1", "2", "again"), "shard 2/2 is given twice");
    assert_bad(merge(FOLDER_CREATE, "all", "1", "third"), "among 2 shards and the other among 3");
    assert_bad(merge(FOLDER_CREATE, "all", "1", "2/summary.csv"), "not a result folder");
    assert_bad(merge(FOLDER_OVERWRITE, "./2/", "1", "2"), "one of the shards");
    replace_in_file("again/run.json", "\"commit\": \"", "\"commit\": \"0");
    assert_bad(merge(FOLDER_CREATE, "all", "1", "again"), "the commits differ");
    replace_in_file("2/run.json", "\"complete\": true", "\"complete\": false");
    assert_bad(merge(FOLDER_CREATE, "all", "1", "2"), "2: the run is incomplete");
    assert_false(path_exists("all"));
}

// `damage` is a shell command that spoils a copy of `whole`, a run of one shard.
static void assert_damage_is_named(const char *whole, const char *damage, const char *words) {
    assert_int_equal(shell("rm -rf cut && cp -R %s cut && cd cut && %s", whole, damage), 0);
    assert_bad(merge(FOLDER_CREATE, "all", "cut"), words);
    assert_false(path_exists("all"));
}

static void a_shard_that_lost_rows_is_refused_by_name(void **state) {
    (void)state;
    save_run("new", {.scene = "a", .baseline = "nested"}, {.baseline = "nested"});
    copy_released("compared");
    const char *const runs[] = {"new", "compared"};
    for (size_t i = 0; i < 2; i++) {
        assert_damage_is_named(runs[i], "rm summary.csv", "cut/summary.csv is missing");
        assert_damage_is_named(runs[i], "rm compare.csv", "cut/compare.csv is missing");
        assert_damage_is_named(runs[i], "sed -i '$d' summary.csv", "cut/summary.csv is cut short");
        assert_damage_is_named(runs[i], "sed -i '$d' frames.csv", "cut/frames.csv is cut short");
        assert_damage_is_named(runs[i], "truncate -s -2 summary.csv", "cut/summary.csv");
        assert_damage_is_named(runs[i], "sed -i /^maze/d *.csv", "cut short");
    }
    assert_ok(merge(FOLDER_CREATE, "all", "compared"));
    assert_contains(text_of_file("all/overall.csv"), "\nnested,clipped,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(shards_become_one_run),
        scratch_test(a_shard_that_lost_rows_is_refused_by_name),
        scratch_test(shards_that_are_not_one_whole_run_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
