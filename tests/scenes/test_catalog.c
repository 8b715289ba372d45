#include "scenes/catalog/catalog.h"
#include "scenes/generators/generators.h"
#include "tests/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pt_error err;

// `arguments` are separated by spaces.
static pt_status try_expand(const char *arguments, catalog *out) {
    const char *words[8];
    size_t count = 0;
    char *copy = strdup(arguments);
    for (char *rest = copy; rest;) words[count++] = strsep(&rest, " ");
    const pt_status status = catalog_expand(words, count, out, &err);
    free(copy);
    return status;
}

static catalog expand(const char *arguments) {
    catalog scenes;
    assert_succeeded(try_expand(arguments, &scenes), &err);
    return scenes;
}

static void assert_names(const char *arguments, const char *expected) {
    catalog scenes = expand(arguments);
    const char *names = "";
    for (uint32_t i = 0; i < scenes.count; i++)
        names =
            arena_format(&scenes.storage, "%s%s%s", names, i ? " " : "", scenes.entries[i].name);
    assert_string_equal(names, expected);
    catalog_free(&scenes);
}

static void assert_not_expanded(const char *arguments, const char *message) {
    catalog scenes;
    assert_refused(try_expand(arguments, &scenes), &err, message);
    assert_int_equal(scenes.count, 0);
}

static void names_are_canonical_and_come_once(void **state) {
    (void)state;
    assert_names("maze:seed=3,rooms=77 room maze:rooms=77,seed=3 room:shuffle=0",
                 "maze:rooms=77,seed=3 room");
    scratch_write("a/house.json", "");
    assert_names("a/house.json ./a/../a/house.json", "house.json");
    scratch_write("b/house.json", "");
    assert_not_expanded("a/house.json b/house.json", "a/house.json and b/house.json would both");
}

static void sweeps_double_or_list(void **state) {
    (void)state;
    assert_names("grid:side=3..12", "grid:side=3 grid:side=6 grid:side=12");
    assert_names("grid:side=3..7/5", "grid:side=3 grid:side=6 grid:side=7 grid:side=5");
    assert_names("room:shuffle=0..1", "room room:shuffle=1");
    assert_names("grid:side=3/5,seed=7/8",
                 "grid:seed=7,side=3 grid:seed=7,side=5 grid:seed=8,side=3 grid:seed=8,side=5");
    catalog scenes = expand("grid:side=5,seed=7 maze grid:side=3/5,seed=7");
    assert_int_equal(scenes.count, 3);
    assert_null(scenes.entries[1].sweep_parameter);
    for (size_t i = 0; i < 3; i += 2) {
        assert_string_equal(scenes.entries[i].sweep_series, "grid:seed=7");
        assert_string_equal(scenes.entries[i].sweep_parameter, "side");
        assert_int_equal(scenes.entries[i].sweep_value, 5 - i);
    }
    catalog_free(&scenes);
}

static void bad_arguments_name_their_fault(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"mazr", "unknown scene \"mazr\""},
        {"", "unknown scene"},
        {"absent.json", "absent.json: no such file"},
        {"grid:side=8..4", "grid:side=8..4: side: a range must run upwards"},
        {"grid:side=4..", "\"\" is not a whole number"},
        {"grid:side=4/x", "\"x\" is not a whole number"},
        {"grid:side=4..4000000000", "side"},
        {"grid:sides=4..8", "sides"},
        {"freedoom1.wad:MAP01", "no map \"MAP01\"; it has E1M1 E1M2"},
        {"grid:seed=1..4000000000/3..4000000000/5..4000000000,side=3..64/5..64/7..64,"
         "open=1..100/3..100/5..100,shuffle=0/1",
         "more than 10000 scenes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_not_expanded(cases[i][0], cases[i][1]);
}

static void a_wad_gives_all_its_maps_or_one(void **state) {
    (void)state;
    catalog scenes = expand("freedoom1.wad freedoom2.wad");
    assert_int_equal(scenes.count, 68);
    assert_names(scenes.entries[47].argument, "freedoom2.wad:MAP12");
    assert_names("freedoom2.wad:map12", "freedoom2.wad:MAP12");
    catalog_free(&scenes);
    scene *loaded;
    assert_refused(pt_scene_open("freedoom2.wad", NULL, &loaded, &err), &err, "names 32 scenes");
}

static void sets_nest_and_find_files_beside_themselves(void **state) {
    (void)state;
    scratch_write("sets/inner/house#2.json", "");
    scratch_write("sets/inner/inner.set", "house#2.json # A comment.\rroom");
    scratch_write("sets/outer.set", "\xef\xbb\xbf# Title\r\n\r\n  \"maze:seed=3,rooms=77\" \r\n"
                                    "\tinner/inner.set\t\r\nfreedoom1.wad:E1M1\r\ninner/inner.set");
    assert_names("sets/outer.set", "maze:rooms=77,seed=3 house#2.json room freedoom1.wad:E1M1");
    scratch_write("house.json", "");
    scratch_write("sets/outer.set", "room\r\nhouse.json\r\n");
    assert_not_expanded("sets/outer.set", "sets/outer.set: line 2: sets/house.json: no such file");
    scratch_write("empty.set", "# Nothing.\n");
    assert_not_expanded("empty.set", "empty.set: the set names no scene");
}

static void sets_cannot_run_away(void **state) {
    (void)state;
    scratch_write("a.set", "below/b.set");
    scratch_write("below/b.set", "room\n../a.set");
    assert_not_expanded("a.set", "line 2: below/../a.set includes itself");

    scratch_write("0.set", "room");
    for (int i = 1; i <= 40; i++) {
        char name[16], text[32];
        (void)snprintf(name, sizeof name, "%d.set", i);
        (void)snprintf(text, sizeof text, "%d.set\n./%d.set", i - 1, i - 1);
        scratch_write(name, text);
    }
    assert_names("31.set", "room"); // Two thousand million ways down.
    assert_not_expanded("40.set", "sets nest more than 32 deep");
}

static void built_in_sets_hold_what_they_promise(void **state) {
    (void)state;
    catalog quick = expand("quick"), synthetic = expand("synthetic"), levels = expand("levels");
    assert_true(quick.count == 4 && quick.entries[3].kind == CATALOG_DOOM);
    assert_int_equal(synthetic.count, generator_count());
    for (uint32_t i = 0; i < synthetic.count; i++)
        assert_null(strchr(synthetic.entries[i].name, ':'));
    catalog named = expand("levels freedoom1.wad:E1M1 freedoom2.wad:MAP12 freedoom2.wad:MAP15 "
                           "freedoom2.wad:MAP28");
    assert_true(levels.count >= 8 && named.count == levels.count);
    catalog full = expand("full"), all = expand("full quick synthetic levels");
    assert_int_equal(full.count, all.count);
    catalog *const lists[] = {&quick, &synthetic, &levels, &named, &full, &all};
    for (size_t i = 0; i < 6; i++) catalog_free(lists[i]);
}

static void the_example_set_loads(void **state) {
    (void)state;
    catalog scenes;
    assert_succeeded(catalog_expand(&(const char *){EXAMPLES "/examples.set"}, 1, &scenes, &err),
                     &err);
    assert_int_equal(scenes.count, 6);
    for (uint32_t i = 0; i < scenes.count; i++) {
        scene *loaded;
        assert_succeeded(catalog_load(&scenes.entries[i], NULL, &loaded, &err), &err);
        assert_string_equal(loaded->name, scenes.entries[i].name);
        scene_destroy(loaded);
    }
    catalog_free(&scenes);
}

static void a_path_replaces_the_frames(void **state) {
    (void)state;
    const char *file = EXAMPLES "/two-arches.json";
    pt_scene_options options = {.path = EXAMPLES "/two-arches-walk.csv"};
    scene *loaded;
    assert_succeeded(pt_scene_open(file, &options, &loaded, &err), &err);
    assert_true(loaded->frame_count == 5 && loaded->frames[1].camera.yaw == 75);
    scene_destroy(loaded);
    scratch_write(options.path = "outside.csv", "x,y,z,yaw,pitch\n0,-6,1,0,0\n0,-60,1,0,0\n");
    assert_refused(pt_scene_open(file, &options, &loaded, &err), &err,
                   "two-arches.json: frame 1: the camera at (0, -60, 1) is in no cell");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(names_are_canonical_and_come_once),
        scratch_test(sweeps_double_or_list),
        scratch_test(bad_arguments_name_their_fault),
        scratch_test(a_wad_gives_all_its_maps_or_one),
        scratch_test(sets_nest_and_find_files_beside_themselves),
        scratch_test(sets_cannot_run_away),
        scratch_test(built_in_sets_hold_what_they_promise),
        scratch_test(the_example_set_loads),
        scratch_test(a_path_replaces_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
