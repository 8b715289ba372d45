// The commands that time nothing.
#include "tests/bench/cli/shell.h"

#include "scenes/base/png.h"

#include <stdlib.h>

static void every_command_has_help_with_examples(void **state) {
    (void)state;
    assert_runs("portalbench --help");
    assert_holds(printed, "compare");
    assert_runs("for name in $(portalbench list --names commands); do portalbench $name --help |"
                " grep -A1 Examples: | grep \"portalbench $name\" || exit; done");
    assert_int_equal(count_lines(printed), 12);
    assert_bad_input("portalbench", "a command is missing");
    assert_bad_input("portalbench compaer", "\"compaer\" is not a command");
}

static void list_gives_words_for_completion(void **state) {
    (void)state;
    assert_runs("portalbench list");
    const char *parts[] = {"maze", "rooms=", "quick", "nested-twin", "embree", "base", "cores"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) assert_holds(printed, parts[i]);
    assert_runs("portalbench list variants | sed -En 's/^( +[^ ]+ +).*/\\1/p' | awk '{ print "
                "length }' | sort -u");
    assert_int_equal(count_lines(printed), 1); // All summaries start in one column.
    assert_runs("portalbench list --names draw");
    assert_string_equal(printed, "clipped\nwhole\n");
    assert_runs("portalbench list --names merge");
    assert_string_equal(printed, "--out\n--overwrite\n--help\n");
    assert_runs("portalbench list --names variant | grep -x combined");
    assert_bad_input("portalbench list --names size", "no names");
}

static void a_camera_draws_what_its_frame_of_a_path_does(void **state) {
    (void)state;
    scratch_write("walk.csv", "x,y,z,yaw,pitch\n0,-6,1.7,90,0\n1,-4,1.7,75,-3\n");
    assert_runs(
        "draw() { portalbench render '%s/two-arches.json' --size 81x45 \"$@\"; };"
        "draw --camera 1,-4,1.7,75,-3 -o camera.png && draw --path walk.csv -o 'a/%%02d.png'"
        " && draw --path walk.csv --frame 1 -o frame.png && cmp camera.png frame.png"
        " && cmp frame.png a/01.png && ! cmp a/00.png a/01.png",
        EXAMPLES);
    image picture;
    assert_int_equal(image_read("frame.png", 100, &picture, NULL), PT_OK);
    assert_true(picture.width == 81 && picture.height == 45);
    free(picture.pixels);
}

static void numbered_frames_keep_their_places_on_the_path(void **state) {
    (void)state;
    assert_runs("portalbench render room --size 16x9 --frames 4 -o 'out/%%s.png' && ls out");
    assert_string_equal(printed, "%s-0000.png\n%s-0016.png\n%s-0032.png\n%s-0048.png\n");
}

static void overlays_and_shadings_each_give_another_picture(void **state) {
    (void)state;
    assert_runs("for choice in overlay=none overlay=portals overlay=overdraw overlay=tiles"
                " overlay=threads shading=none shading=flat shading=bilinear; do portalbench"
                " render pillars --size 160x90 --tile 32x32 --$choice -o $choice.png || exit; done;"
                "cksum *.png | cut -d' ' -f1 | sort -u");
    assert_int_equal(count_lines(printed), 8);
}

static void info_tells_what_a_mesh_left_out(void **state) {
    (void)state;
    scratch_write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\nl 1 2\n");
    assert_runs("portalbench info a.obj:up=z");
    assert_holds(printed, "as read       1\n");
    assert_holds(printed, "bounds        0,0,0 to 2,3,0\n");
    assert_holds(printed, "left out      points and lines (1)\n");
}

static void a_plan_has_a_section_of_each_floor(void **state) {
    (void)state;
    assert_runs("portalbench render '%s/house.obj' --plan --size 200x100 -o plan.png 2>&1",
                EXAMPLES);
    assert_holds(printed, "sections at z = 1.3");
    assert_holds(printed, ", 4.3");
    assert_runs("portalbench render '%s/house.obj:cells=1' --plan --camera 0,0,1,0,0 --size 652x500"
                " -o plan.png",
                EXAMPLES);
    image plan;
    assert_int_equal(image_read("plan.png", 1000, &plan, NULL), PT_OK);
    // At 50 pixels to the metre, this column is the wall x = 4.5, and the rows are y = 4 and 1.3.
    const uint32_t *along_wall = plan.pixels + 251;
    const size_t row_of_wall = 275, row_of_doorway = 410;
    assert_int_not_equal(along_wall[row_of_wall * plan.width], plan.pixels[0]);
    assert_int_equal(along_wall[row_of_doorway * plan.width], plan.pixels[0]);
    free(plan.pixels);
    assert_runs("portalbench render maze --plan --size 1x1 -o plan.png");
}

static void render_refuses_what_it_cannot_draw_and_writes_nothing(void **state) {
    (void)state;
    assert_bad_input("portalbench render room --frame 64 -o x.png", "frames 0 to 63");
    assert_bad_input("portalbench render room --camera 1e6,0,0,0,0 -o x.png", "in no cell");
    assert_bad_input("portalbench render room --variant planes --draw clipped -o x.png",
                     "planes has no --draw clipped");
    assert_bad_input("portalbench render missing.json -o x.png", "missing.json");
    assert_runs("test ! -e x.png");
}

static void a_file_of_another_kind_is_never_written_or_replaced(void **state) {
    (void)state;
    assert_runs("portalbench export room -o room.json && cp room.json kept.json");
    assert_bad_input("portalbench render room.json --size 8x8 -o room.json", "writes a .png file");
    assert_bad_input("portalbench report run -o room.json", "writes a .html file");
    assert_bad_input("portalbench export room -o room.wad", "writes a .json file");
    assert_bad_input("portalbench render room --size 8x8 -o room.jpg", "room.jpg");
    assert_runs("cmp room.json kept.json && test ! -e room.jpg && test ! -e room.wad");
    assert_runs("portalbench render room --size 8x8 -o ROOM.PNG && touch empty &&"
                " portalbench render room --size 8x8 -o empty && cmp empty ROOM.PNG &&"
                " portalbench render room --size 8x8 -o /dev/stdout | cmp - ROOM.PNG");
}

static void a_single_frame_fills_in_its_number(void **state) {
    (void)state;
    assert_runs("portalbench render room --size 8x8 --frame 3 -o 'f%%04d.png' && ls");
    assert_string_equal(printed, "f0003.png\n");
}

static void a_verification_and_a_run_are_compared_by_their_images(void **state) {
    (void)state;
    assert_runs("portalbench run maze" TINY "--rounds 1 --out timed && portalbench verify maze" TINY
                "--variant nested --draw clipped --out checked");
    assert_runs("portalbench diff timed checked && portalbench diff checked timed");
    assert_holds(printed, "Only images are compared");
    assert_runs("portalbench verify maze" TINY "--variant nested --draw clipped --max-depth 0"
                " --out cut");
    assert_status(shell("portalbench diff timed cut"), 1);
    assert_holds(printed, "image_hash");
}

static void a_later_verification_does_not_displace_a_run_from_the_page(void **state) {
    (void)state;
    assert_runs("portalbench run maze" TINY "--rounds 1 --out timed && portalbench verify room" TINY
                "--out checked");
    assert_runs("portalbench report timed -o alone.html &&"
                " portalbench report timed checked -o both.html && cmp alone.html both.html");
}

static void an_exported_scene_is_the_same_scene(void **state) {
    (void)state;
    assert_runs(
        "portalbench export maze:rooms=10 -o m.json && portalbench info maze:rooms=10 m.json"
        " | grep -e ^scene_hash -e '^cells  *10$' | sort | uniq -d");
    assert_int_equal(count_lines(printed), 2);
}

// The file's first row is the picture's last: the floor. Its last row has sky.
static void depths_are_written_as_a_float_map(void **state) {
    (void)state;
    assert_runs("portalbench render sky --size 8x6 --depth d.pfm && head -3 d.pfm && wc -c <d.pfm");
    assert_string_equal(printed, "Pf\n8 6\n-1.0\n204\n");
    assert_runs("od -An -v -tf4 -w32 -j12 d.pfm | awk '/inf/ { sky = NR } END { print sky, NR }'"
                " && od -An -tf4 -j12 -N32 d.pfm | grep -vc inf");
    assert_string_equal(printed, "6 6\n2\n");
    assert_runs("portalbench render maze --size 8x6 --frames 2 -o a.png --depth d/z.pfm && ls d");
    assert_int_equal(count_lines(printed), 2);
    assert_bad_input("portalbench render maze --depth d.png", "--depth: render writes a .pfm file");
}

// `run` frees the scene's description before it draws, and `verify` cannot.
static void run_draws_what_verify_checked(void **state) {
    (void)state;
    assert_runs("for command in verify 'run --rounds 1'; do MALLOC_PERTURB_=85 portalbench "
                "$command doors objects"
                " lightmaps building:storeys=1,rooms=1 --variant nested --draw clipped" TINY
                "-o ${command%%%% *} || exit; done; portalbench diff verify run");
    assert_holds(printed, "Passed: 4 rows");
}

static void a_terminal_shows_that_a_variant_is_being_prepared(void **state) {
    (void)state;
    assert_runs("script -qec 'portalbench render maze --variant pvs --size 8x8 -o a.png' /dev/null "
                "</dev/null");
    assert_holds(printed, "% preparing: pvs");
}

static void many_views_draw_what_single_frames_do(void **state) {
    (void)state;
    assert_runs("portalbench run maze --size 32x16 --frames 5 --rounds 2 --out one &&"
                " portalbench run maze --size 32x16 --frames 5 --rounds 2 --views 3 --with-depth"
                " --out many && portalbench diff one many");
    assert_holds(printed, "Times not comparable: 1");
    assert_runs("portalbench info maze --scaling --views 40" TINY "| grep 'has 40 views'");
    assert_runs("portalbench info maze --culling" TINY
                "| grep -E '^(query|frame|reported|hidden) '");
    assert_int_equal(count_lines(printed), 4);
    assert_bad_input("portalbench run maze --views 0", "--views");
    assert_bad_input("portalbench run maze --views 2 --peer floor", "not both");
    assert_bad_input("portalbench run maze --views 60000", "lower --views or --size");
}

static void the_scaling_estimate_is_labelled(void **state) {
    (void)state;
    assert_runs("portalbench info maze --scaling" TINY "| grep -E 'ESTIMATE|^ +(8|32|128) .*x$'");
    assert_int_equal(count_lines(printed), 4);
}

// One view of one tile cannot be shared, so any speed-up but 1 would be noise.
static void estimates_with_one_tile_share_its_costs(void **state) {
    (void)state;
    assert_runs("portalbench info maze --scaling --tile frame" TINY "| grep ' 1.0x$'");
    assert_int_equal(count_lines(printed), 4);
}

static void verify_writes_files_only_when_asked(void **state) {
    (void)state;
    assert_runs("portalbench verify room maze" TINY "--shading none,bilinear && test -z \"$(ls)\"");
    assert_holds(printed, "No wrong pixel in 16 configurations");
    assert_runs("portalbench verify maze" TINY "--threads 1,3 --draw clipped --out checked");
    results run = read_run("checked");
    assert_int_equal(results_count(&run, TABLE_VERIFY), 4);
    assert_int_equal(results_count(&run, TABLE_SUMMARY), 0);
    const verify_row *rows = results_verify(&run);
    for (size_t i = 0; i < 4; i++)
        assert_true(rows[i].image_hash == rows[0].image_hash && rows[i].frames == 6);
    results_free(&run);
}

static void cutoffs_are_warned_about_and_not_held_against_a_variant(void **state) {
    (void)state;
    assert_runs("portalbench verify corridor" TINY "--max-depth 1");
    assert_holds(complained, "warning: corridor: --max-depth 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_command_has_help_with_examples),
        scratch_test(list_gives_words_for_completion),
        scratch_test(a_camera_draws_what_its_frame_of_a_path_does),
        scratch_test(numbered_frames_keep_their_places_on_the_path),
        scratch_test(overlays_and_shadings_each_give_another_picture),
        scratch_test(info_tells_what_a_mesh_left_out),
        scratch_test(a_plan_has_a_section_of_each_floor),
        scratch_test(render_refuses_what_it_cannot_draw_and_writes_nothing),
        scratch_test(a_file_of_another_kind_is_never_written_or_replaced),
        scratch_test(a_single_frame_fills_in_its_number),
        scratch_test(a_verification_and_a_run_are_compared_by_their_images),
        scratch_test(a_later_verification_does_not_displace_a_run_from_the_page),
        scratch_test(an_exported_scene_is_the_same_scene),
        scratch_test(depths_are_written_as_a_float_map),
        scratch_test(run_draws_what_verify_checked),
        scratch_test(a_terminal_shows_that_a_variant_is_being_prepared),
        scratch_test(many_views_draw_what_single_frames_do),
        scratch_test(the_scaling_estimate_is_labelled),
        scratch_test(estimates_with_one_tile_share_its_costs),
        scratch_test(verify_writes_files_only_when_asked),
        scratch_test(cutoffs_are_warned_about_and_not_held_against_a_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
