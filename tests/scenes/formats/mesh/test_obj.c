// OBJ and MTL files as programs and people write them.
#include "tests/scenes/formats/mesh/fixture.h"

#include <sys/stat.h>
#include <unistd.h>

static const scene *load_square_with(const char *material) {
    scratch_write("a.obj", "mtllib a.mtl\nusemtl paint\n" OBJ_CORNERS OBJ_FACE);
    write_text("a.mtl", "newmtl paint\n%s\n", material);
    return load("a.obj:light=0");
}

static void spellings_give_one_scene(void **state) {
    (void)state;
    write_test_image("a.png");
    const uint64_t expected = scene_hash(load_square_with("map_Kd a.png"));
    assert_shows_test_image(0, 0);
    static const char *const spellings[] = {
        "\xef\xbb\xbfmtllib a.mtl\r\nusemtl paint\r\n" OBJ_CORNERS "f 1/1 2/2 \\\r\n3/3 4/4",
        "mtllib a.mtl\rusemtl paint\r" OBJ_CORNERS "f -4/-4 -3/-3 -2/-2 -1/-1\r",
        OBJ_CORNERS
        "vn 0 0 1\n  usemtl  PAINT \ng wall\ns 1\n\tF\t1/1/1 2/2/1 3/3/1 4/4/1 # end\nmtllib A.MTL",
        "mtllib a.mtl\nusemtl paint\n" OBJ_FACE "v .0 0. -0 1\nv +1 0 0\nv 1,0 10e-1 0\nv 0 1 0\n"
        "vt 0\nvt 1 0 0\nvt 1 1\nvt 0 1\n",
        "mtllib a.mtl\nusemtl\xc2\xa0paint\n" OBJ_CORNERS OBJ_FACE,
        "# C:\\models\\\nmtllib empty.mtl a.mtl\nusemtl paint\n" OBJ_CORNERS OBJ_FACE,
    };
    scratch_write("empty.mtl", "");
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        scratch_write("b.obj", spellings[i]);
        const scene *same = load("b.obj:light=0");
        assert_int_equal(same->warning_count, 0);
        assert_int_equal(scene_hash(same), expected);
    }
    use_decimal_commas();
    assert_int_equal(scene_hash(load("a.obj:light=0")), expected);
}

static void a_concave_face_keeps_its_door(void **state) {
    (void)state;
    scratch_write("a.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\n"
                  "f 1 2 3 4 5 6 7 8\n");
    load("a.obj:light=0,sides=1");
    for (int x = 0; x < 3; x++)
        for (int y = 0; y < 3; y++)
            assert_int_equal(seen_at(x + 0.5, y + 0.4), x == 1 && y < 2 ? NOTHING : 0xffcccccc);
}

static void colours_are_exact_without_light(void **state) {
    (void)state;
    load_square_with("Kd 0.2 0.5 0.7");
    assert_int_equal(seen_at(0.5, 0.3), 0xff3380b3);
    load("a.obj");
    assert_in_range(seen_at(0.5, 0.3) & 255, 0xb3 / 2, 0xb3 - 1);
    assert_int_equal(seen_at(0.5, 0.3), seen_from_behind(0.5, 0.3));
    write_test_image("a.png");
    load_square_with("Kd 0.2 0.5 1\nmap_Kd a.png");
    assert_int_equal(seen_at(0.75, 0.25), 0xff3380ff);
    load_square_with("Kd 0 0 0\nmap_Kd a.png");
    assert_shows_test_image(0, 0);
}

static void faces_take_the_mean_of_vertex_colours(void **state) {
    (void)state;
    scratch_write("a.obj", "v 0 0 0 1 0 0\nv 1 0 0 1 0 0 1\nv 0 1 0\nf 1 2 3\n");
    load("a.obj:light=0");
    assert_int_equal(seen_at(0.2, 0.2), 0xffff5555);
}

static void only_a_low_dissolve_is_see_through(void **state) {
    (void)state;
    static const char *const opaque[] = {"d 1\nTr 0", "Tr 1", "d 1\nTr 1", "Tr 0.9\nd 1", "d 0.5"};
    for (size_t i = 0; i < sizeof opaque / sizeof *opaque; i++)
        assert_int_equal(load_square_with(opaque[i])->soup.count, 2);
    scratch_write("b.obj",
                  "mtllib b.mtl\n" OBJ_CORNERS "f 1 2 3\nusemtl a\nf 1 3 4\nusemtl b\nf 1 3 4\n");
    scratch_write("b.mtl", "newmtl a\nd 0.49\nnewmtl b\nTr 0.8\n");
    assert_left_out(load("b.obj"), "see-through triangles (2)");
    assert_int_equal(seen_at(0.2, 0.8), NOTHING);
}

static void alpha_and_opacity_images_make_holes(void **state) {
    (void)state;
    write_quarters("holes.png", (uint32_t[]){0x7fff0000, 0x8000ff00, BLUE, WHITE});
    load_square_with("map_Kd holes.png");
    assert_int_equal(seen_at(0.25, 0.75), NOTHING);
    assert_int_equal(seen_at(0.75, 0.75), GREEN);
    write_test_image("a.png");
    write_quarters("mask.png", (uint32_t[]){WHITE, 0xff000000, WHITE, WHITE});
    load_square_with("map_Kd a.png\nmap_d mask.png");
    assert_int_equal(seen_at(0.25, 0.75), RED);
    assert_int_equal(seen_at(0.75, 0.75), NOTHING);
    write_quarters("unused.png", (uint32_t[]){0xff0000, 0x00ff00, 0x0000ff, 0xffffff});
    load_square_with("map_Kd unused.png");
    assert_shows_test_image(0, 0);
}

static void map_options_place_the_image(void **state) {
    (void)state;
    write_test_image("my wall.png");
    load_square_with("map_Kd -bm 1 -s 0.5 0.5 -o 0.5 0.5 0 -blendu off my wall.png");
    assert_int_equal(seen_at(0.2, 0.2), GREEN);
    assert_int_equal(seen_at(0.8, 0.8), GREEN);
    load_square_with("map_Kd -s 4 1 1 -clamp on my wall.png");
    assert_int_equal(seen_at(0.05, 0.75), RED);
    assert_int_equal(seen_at(0.3, 0.75), GREEN);
    assert_int_equal(seen_at(0.45, 0.75), GREEN);
}

static void images_are_found_as_other_systems_name_them(void **state) {
    (void)state;
    write_test_image("tex/old wall.png");
    static const char *const names[] = {"map_Kd Tex\\Old Wall.PNG", "map_Kd \"./tex/old wall.png\"",
                                        "map_Kd C:\\Users\\me\\tex\\old wall.png",
                                        "map_Kd tex/old%20wall.png"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_int_equal(load_square_with(names[i])->warning_count, 0);
        assert_shows_test_image(0, 0);
    }
}

static void missing_files_give_placeholders_and_one_warning(void **state) {
    (void)state;
    assert_one_warning(load_square_with("map_Kd gone.png\nmap_d lost.png"),
                       "missing: gone.png, lost.png");
    assert_int_not_equal(seen_at(0.25, 0.25), seen_at(0.75, 0.25));
    scratch_write("text.png", "This is not an image.");
    assert_one_warning(load_square_with("map_Kd text.png"),
                       "text.png: not a PNG, JPEG or TGA image");
    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    assert_one_warning(load_square_with("map_Kd pipe.png"), "missing: pipe.png");
    scratch_write("a.mtl", "newmtl other\n");
    assert_one_warning(load("a.obj"), "missing: the material paint");
    assert_int_equal(unlink("a.mtl"), 0);
    assert_one_warning(load("a.obj"), "missing: a.mtl");
}

static void other_folders_are_not_read(void **state) {
    (void)state;
    write_test_image("private/photo.png");
    write_test_image("model/.hidden/secret.png");
    write_test_image("textures/wall.png");
    scratch_write("model/a.obj", "mtllib a.mtl\nusemtl paint\n" OBJ_CORNERS OBJ_FACE);
    assert_int_equal(symlink("../private/photo.png", "model/link.png"), 0);
    char *absolute = realpath("private/photo.png", NULL);
    const char *const names[] = {"../private/photo.png",
                                 absolute,
                                 "link.png",
                                 ".hidden/secret.png",
                                 "../textures/../private/photo.png",
                                 "%2e%2e/private/photo.png"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_text("model/a.mtl", "newmtl paint\nmap_Kd %s\n", names[i]);
        assert_one_warning(load("model/a.obj:light=0"), "outside the mesh's folder");
        assert_int_not_equal(seen_at(0.25, 0.75), RED);
    }
    free(absolute);
    load("model/a.obj:light=0,root=private");
    assert_shows_test_image(0, 0);
    scratch_write("model/a.mtl", "newmtl paint\nmap_Kd ../textures/wall.png\n");
    load("model/a.obj:light=0");
    assert_shows_test_image(0, 0);
}

static void a_model_far_from_the_origin_keeps_its_shape(void **state) {
    (void)state;
    scratch_write("a.obj", "v 500000.11 0 5000000.13\nv 500003.17 0 5000000.13\n"
                           "v 500000.11 2.5 5000004.19\nf 1 2 3\n");
    const scene *far = load("a.obj:up=z");
    assert_near(far->soup.low, (pt_vec3){500000.11, 0, 5000000.13});
    assert_near(far->soup.high, (pt_vec3){500003.17, 2.5, 5000004.19});
    assert_int_equal(far->warning_count, 0);
}

static void what_cannot_be_drawn_is_counted(void **state) {
    (void)state;
    scratch_write("a.obj", OBJ_CORNERS OBJ_FACE OBJ_FACE "f 1 1 2\np 1\nl 1 2\nf 1 2");
    const scene *source = load("a.obj");
    assert_int_equal(source->soup.count, 4);
    assert_left_out(source, "triangles without area (1)");
    assert_left_out(source, "points and lines (3)");
}

static void a_textured_sliver_loads(void **state) {
    (void)state;
    load_square_with("map_Kd gone.png");
    scratch_write("a.obj", "mtllib a.mtl\nusemtl paint\n" OBJ_CORNERS
                           "v 0.5 1e-20 0\nf 1/1 2/2 5/3\n" OBJ_FACE);
    assert_int_equal(load("a.obj")->soup.count, 3);
}

// Cutting this one face into triangles would take minutes. The reader is stopped after seconds.
static void a_file_that_takes_too_long_is_refused(void **state) {
    (void)state;
    FILE *file = fopen("a.obj", "w");
    assert_non_null(file);
    (void)fputs(OBJ_CORNERS "v 0.4 0.5 0\nf", file);
    for (int i = 0; i < 45000; i++) (void)fputs(" 1 2 3 4 5", file);
    assert_int_equal(fclose(file), 0);
    assert_load_fails("a.obj", "took far longer");
}

static void bad_files_name_the_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "a.obj: it has no triangles"},
        {"v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles, only points or lines"},
        {"v 0 0 0\nf 1 1 1\n", "no triangles to draw"},
        {"v 0 0 0\nv nan 0 0\n", "line 2: \"nan\" is not a finite number"},
        {"v 0 0 0\nv 1 0\nv 0 1 0\n", "line 2: a vertex needs three numbers"},
        {OBJ_CORNERS "f 1 2 5\n", "line 9: there is no vertex 5"},
        {OBJ_CORNERS "f 1 2 -5\n", "line 9: there is no vertex \"-5\""},
        {OBJ_CORNERS "f 1 2 99999999999999999999\n", "line 9: there is no vertex"},
        {OBJ_CORNERS "f 1/1 2/2 3/7\n", "line 9: there is no texture coordinate 7"},
        {OBJ_CORNERS "v 1e20 0 0\nf 1 3 5\n", "within 1e+10 of 0"},
        {"mtllib a.mtl\n" OBJ_CORNERS OBJ_FACE, "a.mtl: line 2: expected a number"},
    };
    scratch_write("a.mtl", "newmtl paint\nKd red\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scratch_write("a.obj", cases[i][0]);
        assert_load_fails("a.obj", cases[i][1]);
    }
    assert_int_equal(truncate("a.obj", (off_t)MESH_MAX_FILE_BYTES + 1), 0);
    assert_load_fails("a.obj", "a.obj: larger than the limit of 1024 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mesh_test(spellings_give_one_scene),
        mesh_test(a_concave_face_keeps_its_door),
        mesh_test(colours_are_exact_without_light),
        mesh_test(faces_take_the_mean_of_vertex_colours),
        mesh_test(only_a_low_dissolve_is_see_through),
        mesh_test(alpha_and_opacity_images_make_holes),
        mesh_test(map_options_place_the_image),
        mesh_test(images_are_found_as_other_systems_name_them),
        mesh_test(missing_files_give_placeholders_and_one_warning),
        mesh_test(other_folders_are_not_read),
        mesh_test(a_model_far_from_the_origin_keeps_its_shape),
        mesh_test(what_cannot_be_drawn_is_counted),
        mesh_test(a_textured_sliver_loads),
        mesh_test(a_file_that_takes_too_long_is_refused),
        mesh_test(bad_files_name_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
