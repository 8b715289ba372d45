// `compare`, from the command line to the files and the table.
#include "tests/bench/cli/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WRONG_VARIANT "wrong-visited-flag"

static double round_ms(const results *run, const result_config *config, uint32_t round) {
    double total = 0;
    for (size_t i = 0; i < results_count(run, TABLE_FRAMES); i++) {
        const frame_row *row = &results_frames(run)[i];
        if (row->config == config && row->round == round) total += row->ms;
    }
    return total;
}

// Counts the rounds in which the speed-up was clearly below `limit`, given the file's rounding.
static int rounds_below(const results *run, const compare_row *baseline, const compare_row *rival,
                        uint32_t rounds, double limit) {
    int count = 0;
    for (uint32_t round = 0; round < rounds; round++)
        count +=
            round_ms(run, baseline->config, round) / round_ms(run, rival->config, round) < limit;
    return count;
}

static void speedups_can_be_worked_out_from_the_frames(void **state) {
    (void)state;
    assert_runs("portalbench compare pillars" TINY "--rounds 11 --out run");
    results run = read_run("run");
    assert_int_equal(results_count(&run, TABLE_COMPARE), 6);
    assert_int_equal(results_count(&run, TABLE_FRAMES), 6 * 11 * 6);
    assert_int_equal(results_frames(&run)[5].frame, 53);
    for (size_t i = 0; i < 6; i++) {
        const compare_row *row = &results_compare(&run)[i], *baseline = row - i % 3;
        assert_string_equal(row->baseline, "combined");
        assert_true(row->wrong_pixels == 0 && row->same_image == 1 && row->twin_noise >= 0);
        assert_int_equal(row->verdict == VERDICT_BASELINE, row == baseline);
        if (row == baseline) continue;
        const double ratio =
            results_summary(&run)[i - i % 3].typical_ms / results_summary(&run)[i].typical_ms;
        assert_true(fabs(row->speedup / ratio - 1) < 1e-5);
        // Of 11 rounds and 4 comparisons: the 2nd and the 10th, unless the speed-up lies beyond.
        const double ends[] = {row->speedup_low, row->speedup_high};
        assert_true(ends[0] <= row->speedup && row->speedup <= ends[1]);
        assert_true(rounds_below(&run, baseline, row, 11, ends[0] * 0.999) <= 1);
        assert_true(rounds_below(&run, baseline, row, 11, ends[1] * 1.001) >= 10);
        assert_true(ends[0] == row->speedup ||
                    rounds_below(&run, baseline, row, 11, ends[0] * 1.001) >= 2);
        assert_true(ends[1] == row->speedup ||
                    rounds_below(&run, baseline, row, 11, ends[1] * 0.999) <= 9);
    }
    const summary_row *rows = results_summary(&run);
    assert_true(rows[0].image_hash == rows[1].image_hash);
    assert_true(rows[0].counters.portals_drawn > 0 && rows[1].counters.portals_drawn == 0);
    assert_true(fabs(rows[0].fps * rows[0].mean_ms - 1000) < 1);
    assert_int_equal(results_count(&run, TABLE_BREAKDOWN), 6 * rows[0].config->threads);
    results_free(&run);
    assert_runs("grep -c '\"iterations\": 11' run/benchmark.json && test -s run/report.html");
}

static void the_output_fits_100_columns_and_ends_with_the_folder(void **state) {
    (void)state;
    assert_runs("portalbench compare maze:rooms=9 room --variant all --shading none,flat" TINY
                "--rounds 2 >out && test -s \"$(tail -1 out)/compare.csv\" && cat out");
    assert_holds(complained, "skipped: planes has no --draw clipped");
    assert_holds(printed, "An interval needs");
    assert_holds(printed, "\nAll scenes");
    assert_null(strstr(printed, "ranking"));
    assert_runs("! grep -v '^portalbench render' out | grep '.\\{101\\}'");
    assert_runs("! grep -E ',(faster|slower|same),' */compare.csv");
}

static void the_slowest_frame_comes_with_a_command_that_works(void **state) {
    (void)state;
    const char *name = "=it's \"a\", $(b) <script>.json";
    assert_int_equal(setenv("NAME", name, 1), 0);
    assert_runs("portalbench export room -o \"./$NAME\" && portalbench compare \"./$NAME\"" TINY
                "--rounds 1 --variant nested,nested --draw whole --out run >out &&"
                " grep '^portalbench render' out | sh && test -s slow.png");
    results run = read_run("run");
    assert_string_equal(results_compare(&run)[1].config->scene, name);
    assert_string_equal(results_compare(&run)[1].config->renderer, "nested#2");
    results_free(&run);
    assert_runs("! grep -E '^\"?=' run/*.csv && ! grep -F '(b) <script>' run/report.html");
}

static void peers_share_the_rounds_or_get_no_ratio(void **state) {
    (void)state;
    assert_runs("portalbench compare maze" TINY "--rounds 3 --variant nested --draw clipped"
                " --shading none --peer embree --out run");
    results run = read_run("run");
    const compare_row *embree = &results_compare(&run)[2], *lowest = embree + 1;
    assert_string_equal(embree->config->renderer, "embree");
    assert_string_equal(embree->baseline, "nested");
    assert_true(embree->speedup > 0 && embree->same_image == 1);
    assert_string_equal(lowest->config->renderer, "floor");
    assert_int_equal(lowest->same_image, NO_VALUE);
    assert_int_equal(results_count(&run, TABLE_FRAMES), 4 * 3 * 6);
    results_free(&run);

    if (shell("portalbench list --names peers | grep llvmpipe") != 0) return;
    assert_runs("portalbench compare mirrors" TINY "--rounds 1 --peer llvmpipe --out declined");
    assert_holds(printed, "cannot do the same work");
    run = read_run("declined");
    assert_true(isnan(results_compare(&run)[6].speedup));
    results_free(&run);
}

static void a_wrong_variant_fails_and_leaves_a_picture(void **state) {
    (void)state;
    assert_status(shell("'%s' compare pillars" TINY "--rounds 1 --draw clipped --out run"
                        " --variant nested," WRONG_VARIANT,
                        FAULTY_PROGRAM),
                  1);
    assert_holds(complained, "are holes that the variant left");
    assert_holds(complained, "--overlay repairs");
    results run = read_run("run");
    const compare_row *row = &results_compare(&run)[1];
    assert_true(row->verdict == VERDICT_WRONG && row->wrong_pixels > 0 && row->same_image == 0);
    results_free(&run);
    assert_int_equal(scratch_count_entries("run/differences"), 1);
    assert_status(shell("'%s' compare pillars" TINY "--rounds 8 --draw clipped --out against"
                        " --variant " WRONG_VARIANT ",nested",
                        FAULTY_PROGRAM),
                  1);
    assert_runs("grep '^pillars,nested,.*,unclear,' against/compare.csv");
    assert_status(shell("TMPDIR=. '%s' verify pillars" TINY
                        "--draw clipped --variant " WRONG_VARIANT,
                        FAULTY_PROGRAM),
                  1);
    assert_runs("ls portalbench-differences-*/*.png");
}

static void verify_checks_peers_too(void **state) {
    (void)state;
    assert_runs("portalbench verify room" TINY
                "--variant nested --draw clipped --peer embree --out run");
    results run = read_run("run");
    assert_int_equal(results_count(&run, TABLE_VERIFY), 2);
    assert_string_equal(results_verify(&run)[1].config->renderer, "embree");
    assert_int_equal(results_verify(&run)[1].worst_frame, NO_VALUE);
    results_free(&run);
    assert_runs("portalbench diff run run");
}

static void shards_merge_into_the_whole_run(void **state) {
    (void)state;
    assert_runs("measure() { portalbench compare room corridor:cells=2..4" TINY
                "--rounds 1 \"$@\"; };"
                "for k in 1 2 3 4; do measure --shard $k/4 --out part$k || exit; done;"
                "measure --out whole && portalbench merge part? --out joined &&"
                " portalbench diff whole joined && portalbench diff joined whole");
    results run = read_run("joined");
    assert_int_equal(results_count(&run, TABLE_COMPARE), 3 * 6);
    results_free(&run);
    assert_runs("grep -q ',cells,4' joined/summary.csv && portalbench report joined -o page.html");
    assert_status(shell("portalbench merge part1 part2 --out short"), 2);
    assert_runs("portalbench compare room" TINY "--rounds 1 --out less");
    assert_status(shell("portalbench diff whole less"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(speedups_can_be_worked_out_from_the_frames),
        scratch_test(the_output_fits_100_columns_and_ends_with_the_folder),
        scratch_test(the_slowest_frame_comes_with_a_command_that_works),
        scratch_test(verify_checks_peers_too),
        scratch_test(peers_share_the_rounds_or_get_no_ratio),
        scratch_test(a_wrong_variant_fails_and_leaves_a_picture),
        scratch_test(shards_merge_into_the_whole_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
