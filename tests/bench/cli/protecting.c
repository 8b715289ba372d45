// No command loses a user's file, or lets changed inputs pass for the same.
#include "tests/bench/cli/shell.h"

#include <string.h>

#define SHORT TINY "--rounds 1 "

static void an_output_never_replaces_an_input(void **state) {
    (void)state;
    assert_runs("portalbench export room -o a.json && cp a.json kept && ln -s a.json link.json &&"
                "ln -s $(ls a.textures/*.png | head -1) texture.png &&"
                "portalbench run room" SHORT "--out run && cp run/summary.csv rows.html");
    assert_bad_input("portalbench export a.json -o a.json", "a.json is an input");
    assert_bad_input("portalbench export ./a.json -o link.json", "link.json is an input");
    assert_bad_input("portalbench render a.json --size 96x54 -o texture.png", "is an input");
    assert_bad_input("portalbench report rows.html -o rows.html", "is an input");
    assert_bad_input("portalbench run a.json" SHORT "--benchmark_out=a.json", "is an input");
    assert_bad_input("portalbench run room" SHORT "--out new --benchmark_out=new/run.json",
                     "a result of this run");
    assert_runs("cmp a.json kept && portalbench export a.json -o b.json &&"
                "portalbench export a.json -o b.json");
}

static void benchmark_out_spares_the_files_that_a_scene_names(void **state) {
    (void)state;
    scratch_write("a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch_write("a.mtl", "newmtl red\nKd 1 0 0\n");
    scratch_write("a.set", "a.obj\n");
    assert_bad_input("portalbench run a.set" SHORT "--benchmark_out=a.mtl", "a.mtl holds");
    assert_bad_input("portalbench run a.set" SHORT "--benchmark_out=a.set", "a.set holds");
    assert_runs("grep -q newmtl a.mtl && touch copy.txt && echo old >copy.json && echo old >log");
    assert_runs("for out in copy.txt copy.txt copy.json /dev/stdout; do portalbench run a.set" SHORT
                "--benchmark_out=$out >>log || exit; done");
}

static void a_run_is_not_resumed_after_a_scene_changed(void **state) {
    (void)state;
    assert_runs("portalbench export room -o a.json && echo '{' >b.json");
    const char *command = "portalbench run a.json b.json" SHORT "--resume --out run";
    assert_status(shell("%s", command), 2);
    assert_runs("portalbench export maze -o a.json && portalbench export room -o b.json");
    assert_bad_input(command, "a.json has changed since it was measured");
    assert_runs("portalbench export room -o a.json && %s", command);
}

static void a_changed_path_is_neither_resumed_nor_merged(void **state) {
    (void)state;
#define SHARD(k)                                                                                   \
    "portalbench run room pillars --path p.csv" SHORT "--resume --shard " #k "/2 -o " #k
    scratch_write("p.csv", "x,y,z,yaw,pitch\n0.5,0.5,1,0,0\n");
    assert_runs(SHARD(1));
    scratch_write("p.csv", "x,y,z,yaw,pitch\n0.5,0.5,1,90,0\n");
    assert_runs(SHARD(2));
    assert_bad_input(SHARD(1), "room or its path p.csv has changed");
    assert_bad_input("portalbench merge 1 2 --out all", "p.csv changed between them");
}

static void shards_are_not_merged_after_a_material_or_texture_changed(void **state) {
    (void)state;
#define MESH_SHARD(k) "portalbench run a.obj room" SHORT "--overwrite --shard " #k "/2 -o " #k
#define TEXTURE_OF(scene) "portalbench render " scene " --size 16x16 -o a.png && "
    scratch_write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\n"
                           "vt 0 1\nf 1/1 2/2 3/3\n");
    scratch_write("a.mtl", "newmtl m\nmap_Kd a.png\n");
    assert_runs(TEXTURE_OF("room")
                    MESH_SHARD(1) "&&" MESH_SHARD(2) "&& portalbench merge 1 2 -o same");
    assert_runs(TEXTURE_OF("maze") MESH_SHARD(2));
    assert_bad_input("portalbench merge 1 2 -o all", "file used by a.obj changed between them");
    scratch_write("a.mtl", "newmtl m\nKd 1 0 0\n");
    assert_runs(MESH_SHARD(1));
    assert_bad_input("portalbench merge 1 2 -o all", "file used by a.obj changed between them");
}

static void runs_with_views_or_depth_are_kept_apart(void **state) {
    (void)state;
#define TWO_SCENES "portalbench run room maze" SHORT
    assert_runs(TWO_SCENES "--shard 1/2 -o 1 &&" TWO_SCENES "--shard 2/2 --with-depth -o 2");
    assert_bad_input("portalbench merge 1 2 -o all", "--with-depth");
    assert_bad_input(TWO_SCENES "--shard 2/2 --resume -o 2", "--with-depth");
    assert_runs("for more in '' '--views 3' --with-depth; do portalbench run room" SHORT
                "$more -o run --overwrite && portalbench publish run -o site || exit; done");
    assert_runs(
        "grep -c 'with depth' site/smaller-is-better.json site/job-summary.md | grep -v :0");
    assert_int_equal(count_lines(printed), 2);
    assert_runs("grep -q /depth/ run/benchmark.json");
    results history = {0};
    assert_int_equal(results_read("site/history.csv", 0, &history, NULL), PT_OK);
    assert_int_equal(history.config_count, 3);
    assert_int_equal(results_summary(&history)[1].config->views, 3);
    assert_int_equal(results_summary(&history)[2].config->with_depth, 1);
    results_free(&history);
}

static void an_output_never_replaces_stored_results(void **state) {
    (void)state;
    assert_runs("portalbench run room" SHORT "-o run && portalbench run room" SHORT "-o other &&"
                "portalbench publish run -o site && cp -r run run.kept && cp -r site site.kept &&"
                "ln -s run/run.json link.json");
    static const char *const refused[] = {
        "portalbench export room -o run/run.json",
        "portalbench export room -o link.json",
        "portalbench export room -o run/progress.json",
        "cd run && portalbench export room -o benchmark.json",
        "portalbench export room -o site/runs.json",
        "portalbench export room -o site/runs/*/run.json",
        "portalbench render room -o run/thumbnails/*.png",
        "portalbench report other -o run/report.html",
        "portalbench report other -o site/index.html",
        "portalbench run room --benchmark_out=run/benchmark.json",
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_bad_input(refused[i], "belongs to stored results");
    assert_runs("diff -r run run.kept && diff -r site site.kept");
    assert_runs(
        "portalbench report run -o run/report.html && portalbench export room -o run/a.json &&"
        "portalbench export room -o run.json && portalbench export room -o run.json");
}

static void a_gate_that_could_not_fail_does_not_pass(void **state) {
    (void)state;
#define GATE " --require not-slower"
    assert_bad_input("portalbench compare room" SHORT GATE, "need --rounds");
    assert_bad_input("portalbench compare room --variant nested" TINY GATE, "nothing to judge");
    assert_runs("portalbench compare room" TINY "--budget 0.001 -o run");
    assert_status(shell("portalbench compare room" TINY "--budget 0.001 -o run --resume" GATE), 1);
    assert_holds(complained, "too few rounds");
    assert_status(shell("portalbench compare room" TINY "--shard 2/2 -o empty" GATE), 1);
}

static void results_name_the_edition_of_a_file(void **state) {
    (void)state;
    // A WAD with one lump, FREEDOOM, that holds "v9.8.7\n".
    assert_runs("printf 'PWAD\\1\\0\\0\\0\\23\\0\\0\\0v9.8.7\\n\\14\\0\\0\\0\\7\\0\\0\\0FREEDOOM' "
                ">data.wad && portalbench run room --file data.wad" SHORT "--out run");
    results run = read_run("run");
    const json_t *file = json_array_get(json_object_get(run.run, "inputs"), 0);
    assert_string_equal(run_text(file, "file"), "data.wad");
    assert_string_equal(run_text(file, "edition"), "Freedoom 9.8.7");
    assert_int_equal(strlen(run_text(file, "hash")), strlen("xxh3:") + 16);
    results_free(&run);
}

static void cut_off_pictures_that_differ_are_not_called_the_same(void **state) {
    (void)state;
    assert_runs("portalbench compare maze --variant nested,frustum --draw whole --max-depth 1" SHORT
                "--out run");
    results run = read_run("run");
    assert_true(results_summary(&run)[0].image_hash != results_summary(&run)[1].image_hash);
    assert_int_equal(results_compare(&run)[1].same_image, 0);
    results_free(&run);
}

static void run_warns_of_a_variant_that_leaves_holes(void **state) {
    (void)state;
    assert_runs("'%s' run pillars --variant nested,wrong-visited-flag" SHORT "--out run",
                FAULTY_PROGRAM);
    assert_holds(complained, "warning: pillars: wrong-visited-flag left holes");
    assert_null(strstr(complained, "nested left holes"));
}

// Two tetrahedra, of which the second lies within the first.
static void cells_that_share_space_are_named_and_no_variant_is_blamed(void **state) {
    (void)state;
#define FACE(a, b, c) "{\"points\": [" a "," b "," c "], \"material\": \"grey\"}"
#define CELL(name, a, b, c, d)                                                                     \
    "{\"name\": \"" name                                                                           \
    "\", \"faces\": [" FACE(a, b, c) "," FACE(a, b, d) "," FACE(a, c, d) "," FACE(b, c, d) "]}"
    assert_runs(
        "echo '{\"portalbench_scene\": 1, \"materials\": {\"grey\": {\"color\": [9, 9, 9]}},"
        "\"path\": [{\"position\": [1, 1, 1]}], \"cells\": [%s, %s]}' > both.json",
        CELL("near", "[0,0,0]", "[9,0,0]", "[0,9,0]", "[0,0,9]"),
        CELL("far", "[2,0.5,0.5]", "[4,0.5,0.5]", "[2,3,0.5]", "[2,0.5,3]"));
    const char *names = "cell 0 \"near\" and cell 1 \"far\" share space";
    assert_runs("portalbench info both.json");
    assert_holds(complained, names);
    assert_status(shell("portalbench verify both.json --size 96x54 --out checked"), 2);
    assert_holds(complained, names);
    assert_null(strstr(complained, "wrong pixels"));
    assert_runs("portalbench render both.json --size 96x54 -o both.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(cells_that_share_space_are_named_and_no_variant_is_blamed),
        scratch_test(an_output_never_replaces_an_input),
        scratch_test(benchmark_out_spares_the_files_that_a_scene_names),
        scratch_test(a_run_is_not_resumed_after_a_scene_changed),
        scratch_test(a_changed_path_is_neither_resumed_nor_merged),
        scratch_test(shards_are_not_merged_after_a_material_or_texture_changed),
        scratch_test(runs_with_views_or_depth_are_kept_apart),
        scratch_test(an_output_never_replaces_stored_results),
        scratch_test(a_gate_that_could_not_fail_does_not_pass),
        scratch_test(results_name_the_edition_of_a_file),
        scratch_test(cut_off_pictures_that_differ_are_not_called_the_same),
        scratch_test(run_warns_of_a_variant_that_leaves_holes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
