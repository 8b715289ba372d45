// Meshes as they really come, through the whole command: read, cut, drawn and verified.
#include "tests/bench/cli/shell.h"

#include "scenes/base/image.h"

#include <stdlib.h>

#define VERIFY "portalbench verify --variant all --size 96x54 --frames 6 "

// Copies the example house as NAME.obj, with each vertex (x, y, z) replaced by three awk terms.
static void move_house(const char *name, const char *terms) {
    assert_runs(
        "cp -r '%s/house.mtl' '%s/textures' . && LC_ALL=C awk '$1 == \"v\" {x = $2; y = $3; z = $4;"
        " printf \"v %%.9f %%.9f %%.9f\\n\", %s; next} 1' '%s/house.obj' > %s.obj",
        EXAMPLES, EXAMPLES, terms, EXAMPLES, name);
}

static long count_cells(const char *name) {
    assert_runs("portalbench info %s.obj | sed -n 's/^cells *//p'", name);
    return strtol(printed, NULL, 10);
}

static image draw(const char *argument, const char *camera) {
    assert_runs("portalbench render %s --camera %s --size 160x90 --shading flat -o frame.png",
                argument, camera);
    image frame;
    assert_int_equal(image_read("frame.png", 160, &frame, NULL), PT_OK);
    return frame;
}

// A pixel whose centre is on an edge may go either way.
static void assert_same_picture(image expected, image found) {
    int different = 0;
    for (size_t i = 0; i < (size_t)found.width * found.height; i++)
        different += expected.pixels[i] != found.pixels[i];
    assert_in_range(different, 0, 5);
    free(found.pixels);
}

static void place_units_and_heading_change_neither_picture_nor_cut(void **state) {
    (void)state;
    static const struct {
        const char *terms, *camera;
    } moves[] = {
        {"x + 500000, y, z + 5000000", "500000.5,-4999999.5,1.6,33,-5"},
        {"1000 * x, 1000 * y, 1000 * z", "500,500,1600,33,-5"},
        {"0.8 * x + 0.6 * z, y, 0.8 * z - 0.6 * x", "0.1,0.7,1.6,69.869897646,-5"},
    };
    move_house("plain", "x, y, z");
    const long cells = count_cells("plain");
    const image expected = draw("plain.obj:light=0,cells=1", "0.5,0.5,1.6,33,-5");
    assert_true(cells >= 10); // It has as many rooms.
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        move_house("moved", moves[i].terms);
        assert_same_picture(expected, draw("moved.obj:light=0", moves[i].camera));
        assert_in_range(count_cells("moved"), cells * 2 / 3, cells * 3 / 2);
        assert_runs(VERIFY "moved.obj");
    }
    free(expected.pixels);
}

static void nothing_is_lost_behind_gaps_fences_and_layers(void **state) {
    (void)state;
    // Inner walls end 1 cm short of the outer ones.
    move_house("leaky", "x, y, (x == 4.5 || x == 7.5) && z == 0 ? -0.01 : z");
    scratch_write("more.mtl", "newmtl fence\nmap_Kd textures/bars.png\n");
    scratch_write(
        "more.obj",
        "mtllib more.mtl\nusemtl fence\nvt 0 0\nvt 2 0\nvt 2 2\nvt 0 2\n"
        "v 4.5 0 -1.2\nv 4.5 0 -3\nv 4.5 2.2 -3\nv 4.5 2.2 -1.2\nf -4/-4 -3/-3 -2/-2 -1/-1\n"
        "usemtl cloth\nv 1 0 -1\nv 6 0 -1\nv 6 0 -3\nf -3 -2 -1\nf -3 -2 -1\nf -1 -2 -3\n"
        "f -1 -1 -2\nl -1 -2\np -1\n");
    scratch_write(
        "walk.csv",
        "x,y,z,yaw,pitch\n1,0.004,1.6,0,0\n2,2,1.6,0,-10\n6,2,1.6,180,-20\n6,4,20,90,-85\n");
    assert_runs("cat more.obj >> leaky.obj && " VERIFY
                "leaky.obj leaky.obj:path=walk.csv,cells=4/64");
}

static void an_exported_cut_is_the_same_scene(void **state) {
    (void)state;
    assert_runs(
        "portalbench export '%s/house.obj' -o house.json && for scene in house.json '%s/house.obj';"
        " do portalbench info \"$scene\" | grep '^cells\\|^portals\\|^scene_hash'; done | sort -u",
        EXAMPLES, EXAMPLES);
    assert_int_equal(count_lines(printed), 3);
}

static void a_file_that_crashes_the_library_gives_one_line(void **state) {
    (void)state;
    scratch_write(
        "loop.dae",
        "<COLLADA version='1.4.1'><library_visual_scenes><visual_scene id='w'>"
        "<node id='n'><instance_node url='#n'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#w'/></scene></COLLADA>");
    assert_bad_input("portalbench info loop.dae", "loop.dae: the file is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(place_units_and_heading_change_neither_picture_nor_cut),
        scratch_test(nothing_is_lost_behind_gaps_fences_and_layers),
        scratch_test(an_exported_cut_is_the_same_scene),
        scratch_test(a_file_that_crashes_the_library_gives_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
