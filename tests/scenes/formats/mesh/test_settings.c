// The parameters after a mesh's name, and `path` after any scene's.
#include "scenes/formats/json.h"
#include "tests/scenes/formats/mesh/fixture.h"

#define CAMERAS "x,y,z,yaw,pitch\n0.5,-1,0.5,90,0\n0.5,-300,0.5,90,0\n"

static catalog expand(const char *argument) {
    catalog scenes;
    pt_error err;
    assert_succeeded(catalog_expand(&argument, 1, &scenes, &err), &err);
    return scenes;
}

// The entry's argument must lead back to the same scene.
static void assert_named(const char *argument, const char *name) {
    catalog scenes = expand(argument), again = expand(scenes.entries[0].argument);
    assert_int_equal(scenes.count, 1);
    assert_string_equal(scenes.entries[0].name, name);
    assert_string_equal(again.entries[0].name, name);
    catalog_free(&scenes);
    catalog_free(&again);
}

static void names_have_the_changed_parameters_sorted(void **state) {
    (void)state;
    static const char *const files[] = {"in/a.obj", "in/A:B.GLB", "in/a.dae", "in/a.bsp",
                                        "in/a,1..2.csv"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) scratch_write(files[i], "");
    assert_named("in/a.obj", "a.obj");
    assert_named("in/a.obj:up=y,sides=2,light=1,root=in", "a.obj");
    assert_named("in/a.obj:UP=Z, sides = 1,path=in/a,1..2.csv,light=0,cells=08,",
                 "a.obj:cells=8,light=0,path=a,1..2.csv,sides=1,up=z");
    assert_named("in/A:B.GLB:sides=2", "A:B.GLB:sides=2");
    assert_named("in/a.dae:up=y", "a.dae:up=y");
    assert_named("in/a.bsp:path=in/a,1..2.csv", "a.bsp:path=a,1..2.csv");
    assert_named("grid:side=3,path=in/a,1..2.csv", "grid:path=a,1..2.csv,side=3");
}

static void bad_parameters_are_refused(void **state) {
    (void)state;
    static const char *const files[] = {"a.obj", "a.json", "a.set", "a.csv", "in/a.csv"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) scratch_write(files[i], "");
    assert_load_fails("a.obj:cells=0", "cells is \"0\"; expected a whole number from 1 to");
    assert_load_fails("a.obj:up=w", "expected x, y or z");
    assert_load_fails("a.obj:sides=3", "from 1 to 2");
    assert_load_fails("a.obj:scale=2", "unknown parameter \"scale\"");
    assert_load_fails("a.obj:up=z,up=z", "up is given twice");
    assert_load_fails("a.obj:path=a.csv,path=a.csv", "path is given twice");
    assert_load_fails("a.obj:path=b.csv", "b.csv: no such file");
    assert_load_fails("b.obj:up=z", "b.obj: no such file");
    assert_load_fails("a.json:cells=2", "the only parameter of such a file is path");
    assert_load_fails("a.set:path=a.csv", "a set takes no parameters");
    scratch_write("a.set", "a.obj:path=a.csv\na.obj:path=in/a.csv\n");
    assert_load_fails("a.set", "would both be called a.obj:path=a.csv");
}

static void numbers_sweep(void **state) {
    (void)state;
    scratch_write("a.obj", "");
    catalog scenes = expand("a.obj:up=z,Cells=1..4096");
    assert_int_equal(scenes.count, 13);
    const catalog_entry *entry = &scenes.entries[3];
    assert_string_equal(entry->name, "a.obj:cells=8,up=z");
    assert_string_equal(entry->sweep_series, "a.obj:up=z");
    assert_string_equal(entry->sweep_parameter, "cells");
    assert_int_equal(entry->sweep_value, 8);
    assert_int_equal(entry->mesh.max_cells, 8);
    catalog_free(&scenes);
}

static void a_path_is_found_beside_its_set(void **state) {
    (void)state;
    scratch_write("in/a.obj", OBJ_CORNERS OBJ_FACE);
    scratch_write("in/walk.csv", CAMERAS);
    scratch_write("in/a.set", "a.obj:path=walk.csv,cells=1\n");
    const scene *source = load("in/a.set");
    assert_int_equal(source->desc.cell_count, 1);
    assert_int_equal(source->frame_count, 2);
    assert_near(source->frames[1].camera.position, (pt_vec3){0.5, -300, 0.5});

    assert_int_equal(scene_write_json(source, "a.json", NULL), PT_OK);
    scratch_write("one.csv", "x,y,z,yaw,pitch\n1,2,3,0,0\n");
    assert_int_equal(load("a.json:path=one.csv")->frame_count, 1);
}

static void up_turns_the_model(void **state) {
    (void)state;
    scratch_write("a.obj", "v 1 2 3\nv 2 2 3\nv 1 3 3\nf 1 2 3\n");
    assert_near(load("a.obj")->soup.polygons[0].points[0], (pt_vec3){1, -3, 2});
    assert_near(load("a.obj:up=z")->soup.polygons[0].points[0], (pt_vec3){1, 2, 3});
    assert_near(load("a.obj:up=x")->soup.polygons[0].points[0], (pt_vec3){-2, -3, 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mesh_test(names_have_the_changed_parameters_sorted),
        mesh_test(bad_parameters_are_refused),
        mesh_test(numbers_sweep),
        mesh_test(a_path_is_found_beside_its_set),
        mesh_test(up_turns_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
