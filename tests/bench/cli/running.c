// `run`, Google Benchmark's flags, and the care of result folders.
#include "tests/bench/cli/shell.h"

#include <string.h>

#define RUN "portalbench run" TINY

static size_t count_benchmarks(const char *path) {
    json_t *document = json_load_file(path, 0, NULL);
    const size_t count = json_array_size(json_object_get(document, "benchmarks"));
    json_decref(document);
    return count;
}

static void a_matrix_gives_a_row_and_a_benchmark_for_each_combination(void **state) {
    (void)state;
    assert_runs(RUN "room maze --threads 1,2 --shading none,flat --rounds 2 --out run");
    results run = read_run("run");
    assert_int_equal(results_count(&run, TABLE_SUMMARY), 8);
    assert_int_equal(results_count(&run, TABLE_COMPARE), 0);
    const summary_row *rows = results_summary(&run);
    assert_true(rows[0].image_hash == rows[2].image_hash);
    assert_true(rows[0].image_hash != rows[1].image_hash &&
                rows[0].image_hash != rows[4].image_hash);
    results_free(&run);
    assert_int_equal(count_benchmarks("run/benchmark.json"), 8);
}

static void run_json_holds_what_repeats_the_run(void **state) {
    (void)state;
    assert_runs(RUN "maze:rooms=9 --tile 32x16 --max-depth 3 --rounds 1 --out first");
    results run = read_run("first");
    FILE *script = fopen("again.sh", "w");
    (void)fprintf(script, "portalbench run --out second %s", run_word(run.run, "scenes", 0));
    for (size_t i = 0; *run_word(run.run, "options", i); i++)
        (void)fprintf(script, " %s", run_word(run.run, "options", i));
    assert_int_equal(fclose(script), 0);
    results_free(&run);
    assert_runs("sh again.sh && portalbench diff first second");
}

static void benchmark_flags_filter_repeat_and_format(void **state) {
    (void)state;
    assert_runs(RUN "room maze --variant combined,nested --rounds 2 --out run"
                    " --benchmark_filter=/combined/ --benchmark_repetitions=3"
                    " --benchmark_format=json --benchmark_out=copy.json >shown.json");
    results run = read_run("run");
    assert_int_equal(results_count(&run, TABLE_SUMMARY), 2);
    assert_int_equal(results_summary(&run)[1].rounds, 6);
    results_free(&run);
    assert_true(count_benchmarks("shown.json") > 6); // With the means and medians.
    assert_int_equal(count_benchmarks("shown.json"), count_benchmarks("copy.json"));

    assert_runs(RUN "room --rounds 1 --benchmark_repetitions=3 --benchmark_display_aggregates_only"
                    " --benchmark_format=json --out brief >shown.json");
    assert_int_equal(count_benchmarks("brief/benchmark.json"), count_benchmarks("shown.json") + 3);

    assert_runs(RUN "room --benchmark_min_time=4x --out counted");
    run = read_run("counted");
    assert_int_equal(results_summary(&run)[0].rounds, 4);
    results_free(&run);
    assert_runs(RUN "room maze --draw clipped,whole --benchmark_list_tests --out listed &&"
                    " test ! -e listed");
    assert_int_equal(count_lines(printed), 4);
}

static void bad_benchmark_flags_are_refused_before_anything_is_written(void **state) {
    (void)state;
    assert_bad_input(RUN "room --benchmark_fliter=x", "--benchmark_fliter");
    assert_bad_input(RUN "room --benchmark_format=xml", "--benchmark_");
    assert_bad_input(RUN "room --benchmark_filter=nothing", "matches nothing");
    assert_bad_input(RUN "room '--benchmark_filter=('", "regular expression");
    assert_runs("test -z \"$(ls)\"");
}

static void a_dry_run_lists_and_writes_nothing(void **state) {
    (void)state;
    assert_runs(RUN
                "room maze grid --draw clipped,whole --shard 1/2 --dry-run && test -z \"$(ls)\"");
    assert_int_equal(count_lines(printed), 4);
    assert_holds(printed, "grid, nested, whole, nearest");
}

static void a_dry_run_refuses_what_the_run_would(void **state) {
    (void)state;
    scratch_write("broken.json", "{");
    scratch_write("taken/summary.csv", "");
    assert_bad_input(RUN "room broken.json --dry-run", "broken.json");
    assert_bad_input(RUN "room --path missing.csv --dry-run", "missing.csv");
    assert_bad_input(RUN "room --out taken --dry-run", "already holds results");
    assert_runs(RUN "room --rounds 1 --out begun");
    assert_bad_input(RUN "room maze --out begun --resume --dry-run", "cannot resume");
    assert_bad_input(RUN "room --benchmark_out=no/such.json --out unused", "no/such.json");
    assert_runs("test ! -e unused");
    assert_bad_input(RUN "room --out taken --overwrite --dry-run", "taken/summary.csv is not");
}

static void results_are_never_replaced_unasked_or_for_nothing(void **state) {
    (void)state;
    scratch_write("broken.json", "{");
    assert_runs(RUN "room --rounds 1 --out run && cp -r run kept");
    assert_bad_input(RUN "maze --rounds 1 --out run", "--overwrite");
    assert_bad_input(RUN "maze broken.json --rounds 1 --out run --overwrite", "broken.json");
    assert_bad_input(RUN "room --rounds 2 --out run --resume", "cannot resume");
    assert_runs("diff -r run kept");
    assert_runs(RUN "maze --rounds 1 --out run --overwrite && ! grep ^room run/summary.csv");
}

static void the_default_folder_is_under_results_only_in_a_checkout(void **state) {
    (void)state;
    assert_runs(RUN "room --rounds 1 && test -s */summary.csv");
    scratch_write("engine/include/portaltile.h", "");
    assert_runs("(cd engine && " RUN "room --rounds 1) && test -s results/runs/*/summary.csv");
}

static void limits_are_refused_at_once(void **state) {
    (void)state;
    assert_bad_input("portalbench run room --rounds 100000 --threads 1,2", "limit of 10000000");
    assert_bad_input("portalbench run room:seed=$(seq -s/ 200) --threads $(seq -s, 64)"
                     " --shading none,flat,nearest,bilinear --draw clipped,whole",
                     "limit of 100000");
    assert_bad_input("portalbench run room --threads $(seq -s, 65)", "more than 64 values");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_matrix_gives_a_row_and_a_benchmark_for_each_combination),
        scratch_test(run_json_holds_what_repeats_the_run),
        scratch_test(benchmark_flags_filter_repeat_and_format),
        scratch_test(bad_benchmark_flags_are_refused_before_anything_is_written),
        scratch_test(a_dry_run_lists_and_writes_nothing),
        scratch_test(a_dry_run_refuses_what_the_run_would),
        scratch_test(results_are_never_replaced_unasked_or_for_nothing),
        scratch_test(the_default_folder_is_under_results_only_in_a_checkout),
        scratch_test(limits_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
