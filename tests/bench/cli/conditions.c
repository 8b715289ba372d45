// Runs on machines that are restricted, foreign or failing.
#include "tests/bench/cli/shell.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define RUN "portalbench run" TINY

static void assert_threads(const char *folder, uint32_t expected) {
    results run = read_run(folder);
    assert_int_equal(results_summary(&run)[0].config->threads, expected);
    results_free(&run);
}

static void one_cpu_gives_one_thread_but_carries_many(void **state) {
    (void)state;
    const int cpu = sched_getcpu();
    assert_runs("taskset -c %d " RUN "maze --rounds 2 --tile 16x16 --out one", cpu);
    assert_runs("taskset -c %d " RUN "maze --rounds 2 --tile 16x16 --threads 16 --out many", cpu);
    assert_threads("one", 1);
    assert_threads("many", 16);
    assert_runs("portalbench diff one many");
}

static void a_locale_with_decimal_commas_changes_nothing(void **state) {
    (void)state;
    use_decimal_commas();
    assert_runs("LC_ALL= LC_NUMERIC=commas portalbench compare room" TINY
                "--rounds 1 --threshold 0.5 --out run");
    assert_runs(
        "! grep -E '\"[0-9]+,[0-9]+\"' run/*.csv && grep -qE ',[0-9]+\\.[0-9]+' run/frames.csv"
        " && test $(awk -F, '{print NF}' run/summary.csv | uniq | wc -l) = 1");
}

static void a_spreadsheets_path_gives_the_frames_of_a_clean_one(void **state) {
    (void)state;
    scratch_write("clean.csv", "x,y,z,yaw,pitch\n0,-6,1.7,90,0\n1,-4,1.7,75,-2.5\n");
    scratch_write(
        "sheet.csv",
        "\xef\xbb\xbfX;Y;Z;YAW;PITCH\r\n0;-6;1,7;90;0\r\n;;;;\r\n1;-4;1,7;75;-2,5\r\n\r\n");
    assert_runs("for name in clean sheet; do " RUN "'%s/two-arches.json' --rounds 1"
                " --path $name.csv --out $name || exit; done; portalbench diff clean sheet",
                EXAMPLES);
    scratch_write("lost.csv", "x,y,z,yaw,pitch\n0,-6,1.7,90,0\n1000,0,0,0,0\n");
    assert_bad_input(RUN "'" EXAMPLES "/two-arches.json' --path lost.csv", "frame 1");
}

static void assert_incomplete_with_one_scene(const char *folder) {
    results run = {0};
    assert_int_equal(results_read(folder, ALL_TABLES, &run, NULL), PT_OK);
    assert_false(run_is_complete(run.run));
    assert_int_equal(results_count(&run, TABLE_SUMMARY), 1);
    results_free(&run);
    assert_int_not_equal(shell("portalbench diff %s %s", folder, folder), 0);
}

// The second scene is a pipe, so the run waits there until the signal has been sent. With --resume
// no file is read ahead.
static void ctrl_c_keeps_finished_scenes_and_resume_does_the_rest(void **state) {
    (void)state;
#define TWO_SCENES RUN "room late.json --rounds 2 --out run --resume"
    assert_runs("portalbench export maze:rooms=4 -o maze.json && mkfifo late.json");
    assert_status(
        shell("sh -c '(exec >late.json; kill -INT $$; cat maze.json) & exec " TWO_SCENES "'"),
        128 + SIGINT);
    assert_holds(complained, "interrupted; finished scenes are saved: go on with --resume");
    assert_incomplete_with_one_scene("run");

    assert_runs("mv maze.json late.json && cp run/summary.csv before && " TWO_SCENES " --dry-run");
    assert_int_equal(count_lines(printed), 1);
    assert_runs(TWO_SCENES " && head -2 run/summary.csv | cmp - before &&"
                           " test $(grep -c '\"run_name\"' run/benchmark.json) = 2");
    results run = read_run("run");
    assert_int_equal(results_count(&run, TABLE_FRAMES), 2 * 2 * 6);
    results_free(&run);
}

// A limit on file size makes writes fail as a full disk does. frames.csv takes 180 KB a scene.
static void a_full_disk_leaves_earlier_scenes_whole(void **state) {
    (void)state;
#define LONG_RUN "portalbench run room maze --size 16x16 --threads 1 --rounds 45 --out run"
    // Room for one scene and a half, however long a row is in this build.
    assert_runs(LONG_RUN "-whole");
    assert_status(shell("prlimit --fsize=$(($(wc -c <run-whole/frames.csv) * 3 / 4)) " LONG_RUN),
                  3);
    assert_holds(complained, "frames.csv: File too large");
    assert_incomplete_with_one_scene("run");
    assert_runs("test $(wc -l <run/frames.csv) = %d && " LONG_RUN " --resume", 1 + 45 * 64);
    json_t *reports = json_load_file("run/benchmark.json", 0, NULL); // The failed scene's is gone.
    assert_int_equal(json_array_size(json_object_get(reports, "benchmarks")), 2);
    json_decref(reports);
    assert_status(shell("portalbench list >/dev/full"), 3);
}

static void a_folder_that_cannot_be_made_stops_the_run_at_once(void **state) {
    (void)state;
    scratch_write("file", "kept");
    assert_bad_input(RUN "room --out file/run", "file/run");
    assert_runs("test $(cat file) = kept");
}

// Last, because the filter stays on this process.
static void refused_binding_is_reported_and_recorded(void **state) {
    (void)state;
    struct sock_filter refuse[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_setaffinity, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {sizeof refuse / sizeof *refuse, refuse};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        skip();
    if (shell("portalbench list topology --threads 2 | grep 'hardware threads 1,'") == 0) skip();
    assert_runs(RUN "room --rounds 1 --threads 2 --out run");
    assert_holds(complained, "refused to bind");
    assert_runs("grep 'refused to bind' run/run.json && " RUN
                "room --rounds 1 --threads 2 --bind none");
    assert_null(strstr(complained, "refused to bind"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(one_cpu_gives_one_thread_but_carries_many),
        scratch_test(a_locale_with_decimal_commas_changes_nothing),
        scratch_test(a_spreadsheets_path_gives_the_frames_of_a_clean_one),
        scratch_test(ctrl_c_keeps_finished_scenes_and_resume_does_the_rest),
        scratch_test(a_full_disk_leaves_earlier_scenes_whole),
        scratch_test(a_folder_that_cannot_be_made_stops_the_run_at_once),
        scratch_test(refused_binding_is_reported_and_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
