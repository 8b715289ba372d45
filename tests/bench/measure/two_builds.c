// `compare --against`. Other commits are played by this one behind a filter that edits its words.
#include "tests/bench/cli/shell.h"

#include "bench/measure/build_process.h"
#include "bench/results/columns.h"
#include "scenes/base/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define AGAINST_OTHER "portalbench compare pillars" TINY "--against ./other --overwrite --out run "

static void write_other(const char *script) {
    char text[1024];
    (void)snprintf(text, sizeof text, "#!/bin/sh\n%s\n", script);
    scratch_write("other", text);
    assert_int_equal(chmod("other", 0755), 0);
}

// Wherever the console broke the line.
static void assert_said(const char *words) {
    char *text = strdup(printed);
    for (char *end = text; (end = strchr(end, '\n'));) *end = ' ';
    assert_holds(text, words);
    free(text);
}

// A process that was killed may be a zombie until init has reaped it.
static void assert_gone(const char *id_file) {
    assert_runs("for i in $(seq 100); do grep -qs '^State:.[^Z]' /proc/$(cat %s)/status || exit 0;"
                "sleep 0.05; done; exit 1",
                id_file);
}

static void two_builds_get_the_rows_that_two_variants_get(void **state) {
    (void)state;
    write_other("echo started >>starts; exec portalbench \"$@\"");
    assert_runs("portalbench compare doors objects" TINY "--against ./other --rounds 7 --out run");
    assert_said("the images are identical");
    assert_said("counters are identical");
    results run = read_run("run");
    assert_int_equal(results_count(&run, TABLE_COMPARE), 4);
    assert_int_equal(results_count(&run, TABLE_FRAMES), 4 * 7 * 6);
    assert_int_equal(results_count(&run, TABLE_VERIFY), 4);
    const summary_row *rows = results_summary(&run);
    assert_int_equal(results_count(&run, TABLE_BREAKDOWN), 4 * rows->config->threads);
    assert_string_equal(rows[0].config->renderer, "nested@other");
    assert_true(rows[0].counters.cell_visits > 0);
    assert_int_equal(results_count(&run, TABLE_OVERALL), 2);
    const overall_row *overall = &results_overall(&run)[1];
    const compare_row *scenes = results_compare(&run);
    assert_string_equal(overall->config->renderer, "nested");
    assert_string_equal(overall->baseline, "nested@other");
    assert_true(fabs(overall->speedup - sqrt(scenes[1].speedup * scenes[3].speedup)) < 1e-5);
    assert_true(overall->speedup_low < overall->speedup &&
                overall->speedup < overall->speedup_high);
    assert_string_equal(run_text(json_object_get(run.run, "against"), "compiler"),
                        run_text(run.run, "compiler"));
    results_free(&run);
    // For its greeting, then for each scene's check and each of its rounds.
    assert_runs("test $(wc -l <starts) = %d", 1 + 2 * (1 + 7));
}

static void require_turns_the_verdict_into_a_status(void **state) {
    (void)state;
    write_other("PORTALBENCH_SLOWDOWN=900 exec " SLOWED_PROGRAM " \"$@\"");
    assert_runs(AGAINST_OTHER "--threads 1 --rounds 11 --require faster --peer floor");
    assert_null(strstr(printed, "--variant nested@"));
    assert_status(shell("PORTALBENCH_SLOWDOWN=900 " SLOWED_PROGRAM " compare pillars" TINY
                        "--against portalbench --threads 1 --rounds 11 --require not-slower"),
                  1);
    assert_holds(complained, "is slower");
    // Two rounds give no interval, and so show neither.
    assert_bad_input(AGAINST_OTHER "--rounds 2 --require faster", "need --rounds 6 or more");
    assert_bad_input(AGAINST_OTHER "--rounds 5 --require not-slower", "need --rounds 6 or more");
    assert_runs(AGAINST_OTHER "--threads 1 --budget 0.001 --require faster");
}

static void other_counters_variants_and_members_are_no_obstacle(void **state) {
    (void)state;
    write_other("portalbench \"$@\" | sed -u 's/widenings/from_the_future/; s/^{/{\"new\":[1],/;"
                "s/,}/}/; s/\"combined\"/\"gone\"/g; s/\"cell_visits\":/&1/g'");
    assert_runs(AGAINST_OTHER "--variant combined,nested,scissor --draw whole --rounds 1");
    assert_said("counters differ");
    assert_holds(printed, "cell_visits");
    results run = read_run("run");
    static const char *const expected[][2] = {{"nested@other", "nested@other"},
                                              {"combined", "nested@other"},
                                              {"nested", "nested@other"},
                                              {"scissor@other", "scissor@other"},
                                              {"scissor", "scissor@other"}};
    assert_int_equal(results_count(&run, TABLE_COMPARE), 5);
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(results_compare(&run)[i].config->renderer, expected[i][0]);
        assert_string_equal(results_compare(&run)[i].baseline, expected[i][1]);
    }
    assert_int_equal(__builtin_popcountll(results_summary(&run)[0].missing_counters), 1);
    assert_int_equal(results_summary(&run)[1].missing_counters, 0);
    results_free(&run);
}

static void both_builds_draw_the_same_cameras_and_files(void **state) {
    (void)state;
    write_other(
        "sed -u 's/\"pillars\"/\"--frame=0\",&/; s/\"--\",\"--frame=0\"/\"--path=own.csv\",\"--\"/'"
        " | portalbench \"$@\"");
    assert_runs("printf 'x,y,z,yaw,pitch\\n1,1,1,0,0\\n' >own.csv && " AGAINST_OTHER "--rounds 1");
    assert_holds(complained, "both draw this build's path");
    assert_said("the images are identical");
    assert_runs("name=$(printf -- '-caf\\351.json') && portalbench export room -o r.json && cp "
                "r.json ./$name && "
                "portalbench compare" TINY
                "--against portalbench --rounds 1 --tile 32x16 -- $name");
    assert_said("counters are identical");
}

static void a_wrong_picture_of_the_other_build_is_caught(void **state) {
    (void)state;
    write_other("sed -u 's/variant=nested/variant=wrong-visited-flag/' | " FAULTY_PROGRAM
                " \"$@\"");
    assert_status(shell(AGAINST_OTHER "--rounds 1"), 1);
    results run = read_run("run");
    assert_int_equal(results_overall(&run)[0].verdict, VERDICT_WRONG);
    assert_int_equal(results_overall(&run)[1].verdict, VERDICT_UNCLEAR);
    results_free(&run);
    assert_runs("test -s run/differences/*other*.png");
}

static void a_program_that_will_not_do_is_refused_in_one_line(void **state) {
    (void)state;
    static const char *const scripts[][2] = {
        {"echo \"portalbench: \\\"$1\\\" is not a command; see \\`portalbench --help\\`\" >&2; "
         "exit 2",
         "too old"},
        {"echo '{\"portalbench_protocol\":2}'", "too new"},
        {"exec yes", "not a working portalbench: it printed \"y\""},
        {"echo '{}'", "not a working portalbench"},
        {"exit 0", "ended with status 0"},
        {"kill -SEGV $$", "crashed"},
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        write_other(scripts[i][0]);
        assert_bad_input("portalbench compare --against ./other --out refused", scripts[i][1]);
    }
    assert_bad_input("portalbench compare --against ./missing", "No such file");
    assert_bad_input("portalbench compare --against ./", "it cannot be run");
    assert_bad_input("printf '\\177ELF' >other && portalbench compare --against ./other",
                     "it cannot be run");
    assert_false(path_exists("refused"));
}

static void a_crash_in_the_rounds_leaves_no_process(void **state) {
    (void)state;
    write_other("sleep 600 >/dev/null & echo $! >child; portalbench \"$@\" | "
                "{ sed -un '/\"ms\"/q; p'; kill -SEGV 0; }");
    assert_status(shell(AGAINST_OTHER "--rounds 1"), 3);
    assert_holds(complained, "--against ./other: it crashed");
    assert_gone("child");
}

static void a_hang_ends_and_leaves_no_process(void **state) {
    (void)state;
    write_other("sleep 600 & echo $! >child; echo '{\"portalbench_protocol\":1}'; wait");
    build_process process = {.program = "./other", .timeout = 60};
    pt_error err;
    json_t *message;
    assert_succeeded(build_process_start(&process, &message, &err), &err);
    json_decref(message);
    process.timeout = 0.1;
    assert_int_equal(build_process_receive(&process, &message, &err), PT_SYSTEM_ERROR);
    assert_holds(err.message, "hangs");
    assert_gone("child");
}

static void a_run_is_not_resumed_against_another_build(void **state) {
    (void)state;
    write_other("exec portalbench \"$@\"");
    assert_runs(AGAINST_OTHER "--rounds 1");
    write_other("portalbench \"$@\" | sed -u 's/\"compiler\":\"/&new /'");
    assert_bad_input("portalbench compare pillars" TINY
                     "--against ./other --rounds 1 --out run --resume",
                     "builds of --against");
}

// Earlier commits send and expect exactly this. Never change it; add to it.
static void the_first_protocol_is_still_spoken(void **state) {
    (void)state;
    static const char requests[] =
        "{\"request\":\"load\",\"unknown\":1,\"contenders\":[[\"--variant=nested\",\"--draw="
        "clipped\","
        "\"--shading=none\",\"--isa=base\",\"--threads=1\",\"--size=2x2\",\"--tile=16x16\","
        "\"--bind=cores\",\"--max-depth=4096\",\"--max-bounces=8\",\"--\",\"" EXAMPLES
        "/two-arches.json\"]],"
        "\"frames\":[{\"position\":[1,1,1],\"yaw\":0,\"pitch\":-89,\"roll\":0,\"fov\":10,"
        "\"doors\":[],\"objects\":[]}]}\n"
        "{\"request\":\"check\",\"verify\":true}\n"
        "{\"request\":\"differences\",\"contender\":0,\"path\":\"first.png\"}\n"
        "{\"request\":\"time\",\"contender\":0,\"first\":0,\"count\":1}\n"
        "{\"request\":\"profile\"}\n";
    scratch_write("requests", requests);
    assert_runs("portalbench --serve-compare <requests && test -s first.png");
    static const char *const parts[] = {
        "{\"portalbench_protocol\":1,\"build\":{\"version\":",
        "{\"name\":\"nested\",\"draw\":\"clipped\"}",
        "{\"scene_hash\":\"",
        "\"default_tile\":[",
        "\"contenders\":[{\"image_hash\":\"1056866c477081b1\",\"counters\":{\"cell_visits\":",
        "\"wrong_pixels\":0,\"wrong_colors\":0,\"worst_frame\":0",
        "{\"ms\":[",
        "{\"contenders\":[[{\"traversal_seconds\":"};
    assert_int_equal(count_lines(printed), 6);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) assert_holds(printed, parts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(two_builds_get_the_rows_that_two_variants_get),
        scratch_test(require_turns_the_verdict_into_a_status),
        scratch_test(other_counters_variants_and_members_are_no_obstacle),
        scratch_test(both_builds_draw_the_same_cameras_and_files),
        scratch_test(a_wrong_picture_of_the_other_build_is_caught),
        scratch_test(a_program_that_will_not_do_is_refused_in_one_line),
        scratch_test(a_crash_in_the_rounds_leaves_no_process),
        scratch_test(a_hang_ends_and_leaves_no_process),
        scratch_test(a_run_is_not_resumed_against_another_build),
        scratch_test(the_first_protocol_is_still_spoken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
