// COLLADA, FBX, PLY and STL, and what the reader process protects against.
#include "tests/scenes/formats/mesh/fixture.h"

#include <pthread.h>
#include <signal.h>

#define PLY_HEADER(format, vertices)                                                               \
    "ply\nformat " format " 1.0\nelement vertex " vertices                                         \
    "\nproperty float x\nproperty float y\n"                                                       \
    "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"
#define PLY_SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n"

#define STL_FACET                                                                                  \
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "                      \
    "0\nendloop\nendfacet\n"

#define GREY UINT32_C(0xffcccccc)

static void write_collada(const char *axis, const char *nodes) {
    write_text(
        "a.dae",
        "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><unit "
        "meter='0.01'/><up_axis>%s</up_axis></asset>"
        "<library_images><image id='i'><init_from>a.png</init_from></image></library_images>"
        "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"
        "<texture texture='i' "
        "texcoord='UV'/></diffuse></lambert></technique></profile_COMMON></effect></"
        "library_effects>"
        "<library_materials><material id='m'><instance_effect "
        "url='#e'/></material></library_materials>"
        "<library_geometries><geometry id='g'><mesh><source id='p'><float_array id='pa' "
        "count='12'>0 0 0 1 0 0 1 1 0 0 1 0</float_array>"
        "<technique_common><accessor source='#pa' count='4' stride='3'><param name='X'/><param "
        "name='Y'/><param name='Z'/></accessor></technique_common></source>"
        "<source id='u'><float_array id='ua' count='8'>0 0 1 0 1 1 0 1</float_array>"
        "<technique_common><accessor source='#ua' count='4' stride='2'><param name='S'/><param "
        "name='T'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><polylist count='1' "
        "material='s'>"
        "<input semantic='VERTEX' source='#v' offset='0'/><input semantic='TEXCOORD' source='#u' "
        "offset='0'/>"
        "<vcount>4</vcount><p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>"
        "<library_nodes><node id='n'><instance_geometry url='#g'><bind_material><technique_common>"
        "<instance_material symbol='s' "
        "target='#m'/></technique_common></bind_material></instance_geometry></node></"
        "library_nodes>"
        "<library_visual_scenes><visual_scene id='w'>%s</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
        axis, nodes);
}

static void collada_keeps_its_units_and_tells_its_axis(void **state) {
    (void)state;
    write_test_image("a.png");
    const char *two = "<node><instance_node url='#n'/></node><node><translate>2 1 "
                      "0</translate><instance_node url='#n'/></node>";
    write_collada("Y_UP", two);
    assert_int_equal(load("a.dae:light=0")->warning_count, 0);
    assert_shows_test_image(0, 0);
    assert_shows_test_image(2, 1);
    assert_int_equal(seen_from_behind(0.25, 0.75), RED);
    write_collada("Z_UP", two);
    assert_near(load("a.dae")->soup.high, (pt_vec3){3, 2, 0});
    assert_near(load("a.dae:up=y")->soup.high, (pt_vec3){3, 0, 2});
    write_collada("X_UP", two);
    assert_near(load("a.dae")->soup.high, (pt_vec3){0, 0, 3});
}

static void write_fbx(int up_axis) {
    write_text(
        "a.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",%d\n"
        "P: \"FrontAxis\", \"int\", \"Integer\", \"\",%d\n"
        "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n}\n}\nObjects: {\n"
        "Geometry: 1, \"Geometry::g\", \"Mesh\" {\nVertices: *12 {\na: 0,0,0,1,0,0,1,1,0,0,1,0\n}\n"
        "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\nLayerElementMaterial: 0 "
        "{\nMappingInformationType: \"AllSame\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
        "Model: 2, \"Model::m\", \"Mesh\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl "
        "Translation\", \"\", \"A\",2,1,0\n}\n}\n"
        "Material: 3, \"Material::p\", \"\" {\nShadingModel: \"lambert\"\nProperties70: {\n"
        "P: \"DiffuseColor\", \"Color\", \"\", \"A\",0,1,0\n}\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\n}\n",
        up_axis, 3 - up_axis);
}

static void fbx_keeps_its_units_and_tells_its_axis(void **state) {
    (void)state;
    write_fbx(1);
    load("a.fbx:light=0");
    assert_int_equal(seen_at(2.5, 1.3), GREEN);
    write_fbx(2);
    assert_near(load("a.fbx")->soup.high, (pt_vec3){3, 2, 0});
}

static void ply_is_read_as_text(void **state) {
    (void)state;
    static const char *const spellings[] = {
        PLY_HEADER("ascii", "4") PLY_SQUARE,
        "\xef\xbb\xbf" PLY_HEADER("ascii", "4") PLY_SQUARE,
        PLY_HEADER("ascii", "4") "\n0 0 0\r\n 1\t0 0 \r\r\n\n1 1 0\n0 1 0\n\n3 0 1 2\n3 0 2 3",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        scratch_write("a.ply", spellings[i]);
        assert_int_equal(load("a.ply:light=0")->soup.count, 2);
        assert_int_equal(seen_at(0.2, 0.8), GREY);
        assert_int_equal(seen_at(0.8, 0.2), GREY);
    }
    scratch_write("a.ply",
                  "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float "
                  "y\nproperty float z\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
                  "property list uchar int vertex_indices\nend_header\n0 0 0 255 0 30\n1 0 0 255 0 "
                  "60\n0 1 0 255 0 90\n3 0 1 2\n");
    load("a.ply:light=0");
    assert_int_equal(seen_at(0.2, 0.2), 0xffff003c);
}

static void assert_every_part_fails(const char *path, const char *bytes, size_t size, size_t step) {
    write_bytes(path, bytes, size);
    load(path);
    for (size_t missing = 2; missing <= size; missing += step) {
        write_bytes(path, bytes, size - missing);
        assert_load_fails(path, path);
    }
}

static void truncated_files_are_refused(void **state) {
    (void)state;
    const char text_ply[] = PLY_HEADER("ascii", "4") PLY_SQUARE;
    assert_every_part_fails("a.ply", text_ply, strlen(text_ply), 3);

    char bytes[400], *end = stpcpy(bytes, PLY_HEADER("binary_little_endian", "4"));
    char *body = end;
    end = mempcpy(end, (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 12 * sizeof(float));
    for (int face = 0; face < 2; face++) {
        *end++ = 3;
        end = mempcpy(end, (int32_t[]){0, 1 + face, 2 + face}, 3 * sizeof(int32_t));
    }
    assert_every_part_fails("b.ply", bytes, (size_t)(end - bytes), 11);
    for (const char *blank = "\n\r \t"; *blank; blank++) { // It is part of a number here.
        *body = *blank;
        write_bytes("b.ply", bytes, (size_t)(end - bytes));
        assert_near(load("b.ply")->soup.high, (pt_vec3){1, 0, 1});
    }

    const char text_stl[] = "solid a\n" STL_FACET STL_FACET "endsolid\n";
    assert_every_part_fails("a.stl", text_stl, strlen(text_stl), 7);

    // Some programs start a binary file as a text file starts.
    char binary_stl[84 + 2 * 50] = {'s', 'o', 'l', 'i', 'd', [80] = 2};
    for (size_t i = 0; i < 2; i++)
        memcpy(binary_stl + 84 + 50 * i, (float[]){0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}, 48);
    assert_every_part_fails("b.stl", binary_stl, sizeof binary_stl, 12);

    write_collada("Y_UP", "<node><instance_node url='#n'/></node>");
    write_fbx(1);
    char *collada = scratch_read("a.dae"), *fbx = scratch_read("a.fbx");
    assert_every_part_fails("a.dae", collada, strlen(collada), 200);
    assert_every_part_fails("a.fbx", fbx, strlen(fbx), 200);
    free(collada);
    free(fbx);
}

static void damaged_files_are_refused(void **state) {
    (void)state;
    scratch_write("a.ply",
                  PLY_HEADER("ascii", "4") "0 0 0\n1 0 0\nnan 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n");
    assert_load_fails("a.ply", "NaN");
    scratch_write("a.ply",
                  PLY_HEADER("ascii", "4") "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 9\n");
    assert_load_fails("a.ply", "a.ply: ");
    scratch_write("a.ply", PLY_HEADER("ascii", "2000000000") PLY_SQUARE);
    assert_load_fails("a.ply", "cut short");
    // Assimp follows this node into itself until its stack runs out.
    write_collada("Y_UP", "<node id='self'><instance_node url='#self'/></node>");
    assert_load_fails("a.dae", "a.dae: the file is damaged");
}

#define NO_BREAK "\xc2\xa0"

static void a_bad_number_in_text_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.ply", PLY_HEADER("ascii", "4") "0 0 0.5.1\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n",
         "line 10: expected a number, not \"0.5.1\""},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement face 1\npropety list uchar int v\nend_header\n3 0 1 2\n",
         "line 3: no property follows"},
        {"a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 1x\nendfacet\nendsolid\n",
         "line 4: a vertex needs three finite numbers, not \"1x\""},
        {"a.stl",
         "solid\n" STL_FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 "
         "1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n",
         "line 9: the facet has 4 vertices"},
        {"a.mtl", "newmtl paint\nKd 1 0\n", "a.mtl: line 2: a number is missing"},
        {"a.mtl", "newmtl paint\nKd 1 O 0\n", "a.mtl: line 2: expected a number, not \"O\""},
    };
    scratch_write("a.obj", "mtllib a.mtl\nusemtl paint\n" OBJ_CORNERS OBJ_FACE);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scratch_write(cases[i][0], cases[i][1]);
        assert_load_fails(strcmp(cases[i][0], "a.mtl") == 0 ? "a.obj" : cases[i][0], cases[i][2]);
    }
}

static void no_break_spaces_part_numbers_and_bad_normals_do_no_harm(void **state) {
    (void)state;
    scratch_write("a.mtl", "newmtl paint\nKd 0 1" NO_BREAK "0\n");
    scratch_write("a.obj",
                  "mtllib a.mtl\nusemtl paint\nv 0 0" NO_BREAK "0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    load("a.obj:light=0");
    assert_int_equal(seen_at(0.2, 0.2), GREEN);
    scratch_write("a.ply", PLY_HEADER("ascii", "4") PLY_SQUARE);
    const uint64_t square = scene_hash(load("a.ply"));
    scratch_write("a.ply", "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty "
                           "float y\nproperty float z\nelement face 2\nproperty list uchar" NO_BREAK
                           "int vertex_indices\nend_header\n" PLY_SQUARE);
    assert_int_equal(scene_hash(load("a.ply")), square);
    scratch_write("a.stl", "solid a\n" STL_FACET "endsolid\n");
    const uint64_t triangle = scene_hash(load("a.stl"));
    scratch_write("a.stl",
                  "solid one facet of a vertex\nfacet normal -1.#IND 1.#QNAN 0 outer loop vertex 0 "
                  "0 0 vertex 1" NO_BREAK "0 0\nvertex 0 1\n0 endloop endfacet endsolid\n");
    assert_int_equal(scene_hash(load("a.stl")), triangle);
}

static void floats_that_blur_a_model_give_a_warning(void **state) {
    (void)state;
    scratch_write(
        "a.stl",
        "solid\nfacet normal 0 0 1\nouter loop\nvertex 5000000.1 0 0\nvertex 5000009.2 0 0\n"
        "vertex 5000000.1 9 0\nendloop\nendfacet\nendsolid\n");
    assert_one_warning(load("a.stl"), "far from the origin");
}

static void *load_and_hash(void *hash) {
    scene *source;
    if (!pt_scene_open("a.ply", NULL, &source, NULL)) *(uint64_t *)hash = scene_hash(source);
    scene_destroy(source);
    return NULL;
}

static void threads_load_at_once_in_a_host_that_reaps_its_children(void **state) {
    (void)state;
    scratch_write("a.ply", PLY_HEADER("ascii", "4") PLY_SQUARE);
    const uint64_t expected = scene_hash(load("a.ply"));
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    uint64_t hashes[THREADS] = {0};
    (void)signal(SIGCHLD, SIG_IGN);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, load_and_hash, &hashes[i]), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    (void)signal(SIGCHLD, SIG_DFL);
    for (int i = 0; i < THREADS; i++) assert_int_equal(hashes[i], expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mesh_test(collada_keeps_its_units_and_tells_its_axis),
        mesh_test(fbx_keeps_its_units_and_tells_its_axis),
        mesh_test(ply_is_read_as_text),
        mesh_test(truncated_files_are_refused),
        mesh_test(damaged_files_are_refused),
        mesh_test(a_bad_number_in_text_is_refused_with_its_line),
        mesh_test(no_break_spaces_part_numbers_and_bad_normals_do_no_harm),
        mesh_test(floats_that_blur_a_model_give_a_warning),
        mesh_test(threads_load_at_once_in_a_host_that_reaps_its_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
