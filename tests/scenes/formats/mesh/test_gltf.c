#include "tests/scenes/formats/mesh/fixture.h"

// The fixture's square, and after it data for the accessors below.
static const float buffer[] = {
    0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, // 0: positions
    0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0,                   // 1: the whole image
    0, 1, 4, 1, 4, 0, 0, 1, 4, 0, 0, 0,                   // 2: four times across
    1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, // 3: red
    2, 0, 0, 6, 0, 0,                                     // 4: two translations
    0, 0, 0, 1, 0, 0, 1, 0,                               // 5: no turn and a half turn
    1, 1, 1, 2, 2, 2,                                     // 6: two scales
};

typedef struct gltf_parts {
    const char *nodes, *material, *attributes, *more, *buffer, *image;
} gltf_parts;

static const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

// Single quotation marks stand for double ones.
static void write_gltf(const char *path, gltf_parts parts) {
    write_bytes("my data.bin", buffer, sizeof buffer);
    write_test_image("a.png");
    write_text(
        path,
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [%s], %s"
        "'meshes': [{'primitives': [{'material': 0, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, "
        "'TEXCOORD_1': 2 %s}}]}],"
        "'materials': [{%s}], 'images': [{%s}], 'samplers': [{'wrapS': 33071}, {'wrapS': 33648}],"
        "'textures': [{'source': 0}, {'source': 0, 'sampler': 0}, {'source': 0, 'sampler': 1}],"
        "'buffers': [{%s}], 'bufferViews': [{'buffer': 0, 'byteLength': 320} %s], 'accessors': ["
        "{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC3'},"
        "{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC2', 'byteOffset': 72},"
        "{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC2', 'byteOffset': 120},"
        "{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC3', 'byteOffset': 168},"
        "{'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'VEC3', 'byteOffset': 240},"
        "{'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'VEC4', 'byteOffset': 264},"
        "{'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'VEC3', 'byteOffset': 296}]}",
        or_else(parts.nodes, "{'mesh': 0}"), or_else(parts.more, ""), or_else(parts.attributes, ""),
        or_else(parts.material, "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"),
        parts.image ? "'bufferView': 1, 'mimeType': 'image/png'" : "'uri': 'a.png'",
        or_else(parts.buffer, "'uri': 'my%20data.bin', 'byteLength': 320"),
        or_else(parts.image, ""));
    char *text = scratch_read(path);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    scratch_write(path, text);
    free(text);
}

static const scene *load_gltf(gltf_parts parts) {
    write_gltf("a.gltf", parts);
    return load("a.gltf:light=0");
}

static void assert_gltf_fails(gltf_parts parts, const char *part_of_message) {
    write_gltf("a.gltf", parts);
    assert_load_fails("a.gltf", part_of_message);
}

static void sides_are_as_the_material_says(void **state) {
    (void)state;
    load_gltf((gltf_parts){0});
    assert_shows_test_image(0, 0);
    assert_int_equal(seen_from_behind(0.25, 0.75), NOTHING);
    load("a.gltf:light=0,sides=2");
    assert_int_equal(seen_from_behind(0.25, 0.75), RED);
    load_gltf((gltf_parts){
        .material =
            "'doubleSided': true, 'pbrMetallicRoughness': {'baseColorFactor': [0.2, 0.4, 1, 0]}"});
    assert_int_equal(seen_from_behind(0.25, 0.75), 0xff3366ff);
    load("a.gltf:sides=1");
    assert_int_equal(seen_from_behind(0.25, 0.75), NOTHING);
}

static void every_copy_is_drawn_and_keeps_its_front(void **state) {
    (void)state;
    const scene *source = load_gltf((gltf_parts){
        .nodes =
            "{'children': [1, 2, 3], 'translation': [0, 1, 0]}, {'mesh': 0, 'scale': [-1, 1, 1]},"
            "{'mesh': 0, 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,2,0,1]},"
            "{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': "
            "4, 'ROTATION': 5, 'SCALE': 6}}}},"
            "{'mesh': 0, 'name': 'in no scene'}"});
    assert_int_equal(source->soup.count, 8);
    assert_int_equal(seen_at(-0.25, 1.75), RED);
    assert_int_equal(seen_from_behind(-0.25, 1.75), NOTHING);
    assert_shows_test_image(0, 3);
    assert_shows_test_image(2, 1);
    assert_int_equal(seen_at(5.5, -0.5), RED);
    assert_int_equal(seen_at(4.5, 0.5), WHITE);
}

static void transforms_keep_double_precision(void **state) {
    (void)state;
    const scene *far =
        load_gltf((gltf_parts){.nodes = "{'mesh': 0, 'translation': [500000.11, 0, 5000000.13]}"});
    assert_near(far->soup.low, (pt_vec3){500000.11, -5000000.13, 0});
    assert_int_equal(far->warning_count, 0);
}

static void wrap_modes_and_texture_transforms_are_baked(void **state) {
    (void)state;
    const uint32_t expected[3][4] = {
        {RED, GREEN, RED, GREEN}, {RED, GREEN, GREEN, GREEN}, {RED, GREEN, GREEN, RED}};
    for (int texture = 0; texture < 3; texture++) {
        char material[128];
        (void)snprintf(material, sizeof material,
                       "'pbrMetallicRoughness': {'baseColorTexture': {'index': %d, 'texCoord': 1}}",
                       texture);
        load_gltf((gltf_parts){.material = material});
        for (int i = 0; i < 4; i++)
            assert_int_equal(seen_at((i + 0.5) / 8, 0.75), expected[texture][i]);
    }
    // A quarter turn takes (u, v) to (v, -u).
    load_gltf((gltf_parts){.material =
                               "'pbrMetallicRoughness': {'baseColorTexture': {'index': 1, "
                               "'extensions': {'KHR_texture_transform': {'rotation': "
                               "1.5707963267949, 'scale': [1, 0.5], 'offset': [0.5, 1]}}}}"});
    assert_int_equal(seen_at(0.25, 0.5), WHITE);
    assert_int_equal(seen_at(0.75, 0.4), GREEN);
}

static void alpha_is_cut_as_its_mode_says(void **state) {
    (void)state;
    static const struct {
        const char *mode;
        int hidden_quarters;
    } cases[] = {{"'OPAQUE'", 0},
                 {"'MASK', 'alphaCutoff': 0.25", 1},
                 {"'BLEND'", 2},
                 {"'MASK'", 2},
                 {"'MASK', 'alphaCutoff': 0.75", 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char material[128];
        (void)snprintf(
            material, sizeof material,
            "'alphaMode': %s, 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}",
            cases[i].mode);
        write_gltf("a.gltf", (gltf_parts){.material = material});
        write_quarters("a.png", (uint32_t[]){0x3fffffff, 0x7fffffff, 0xbfffffff, 0xc0ffffff});
        load("a.gltf:light=0");
        for (int k = 0; k < 4; k++)
            assert_int_equal(seen_at(k % 2 ? 0.75 : 0.25, k < 2 ? 0.75 : 0.25),
                             k < cases[i].hidden_quarters ? NOTHING : WHITE);
    }
    assert_gltf_fails((gltf_parts){.material = "'alphaMode': 'BLEND', 'pbrMetallicRoughness': "
                                               "{'baseColorFactor': [1, 1, 1, 0.3]}"},
                      "2 are see-through");
}

static void vertex_colours_tint_a_texture(void **state) {
    (void)state;
    load_gltf((gltf_parts){.attributes = ", 'COLOR_0': 3"});
    assert_int_equal(seen_at(0.75, 0.25), RED);
    assert_int_equal(seen_at(0.75, 0.75), 0xff000000);
}

static void a_glb_file_holds_its_image(void **state) {
    (void)state;
    write_test_image("b.png");
    file_contents png;
    assert_int_equal(file_read("b.png", 1000, &png, NULL), PT_OK);
    char view[80];
    (void)snprintf(view, sizeof view, ", {'buffer': 0, 'byteOffset': 320, 'byteLength': %zu}",
                   png.size);
    write_gltf("part.json", (gltf_parts){.image = view, .buffer = "'byteLength': 1320"});
    char *text = scratch_read("part.json");
    struct {
        uint32_t header[5];
        char json[2000];
        uint32_t chunk_header[2];
        uint8_t binary[1320];
    } file = {{0x46546c67, 2, sizeof file, sizeof file.json, 0x4e4f534a},
              "",
              {sizeof file.binary, 0x004e4942},
              {0}};
    assert_true(strlen(text) < sizeof file.json);
    memcpy(memset(file.json, ' ', sizeof file.json), text, strlen(text));
    memcpy(mempcpy(file.binary, buffer, sizeof buffer), png.bytes, png.size);
    free(text);
    free(png.bytes);
    write_bytes("a.glb", &file, sizeof file);
    assert_int_equal(load("a.glb:light=0")->warning_count, 0);
    assert_shows_test_image(0, 0);
    for (size_t size = 5; size < sizeof file; size += 400) {
        write_bytes("a.glb", &file, size);
        assert_load_fails("a.glb", "a.glb: the file is cut short");
    }
}

static void bad_files_name_the_cause(void **state) {
    (void)state;
    assert_gltf_fails((gltf_parts){.more = "'extensionsRequired': ['EXT_meshopt_compression'],"},
                      "requires the extension EXT_meshopt_compression");
    assert_gltf_fails((gltf_parts){.nodes = "{'mesh': 0, 'children': [0]}"},
                      "its nodes form a loop");
    assert_gltf_fails((gltf_parts){.nodes = "{'mesh': 1}"}, "that \"meshes\" does not have");
    assert_gltf_fails((gltf_parts){.nodes = "{}"}, "no triangles");
    assert_gltf_fails((gltf_parts){.nodes = "{'mesh': 0, 'scale': [1, 1]}"},
                      "\"scale\" is not 3 numbers");
    assert_gltf_fails((gltf_parts){.nodes = "{'mesh': 0, 'scale': [1e300, 1, 1]}"},
                      "must be finite and within");
    assert_gltf_fails((gltf_parts){.more = "'broken"}, "a.gltf: line 1: ");
    assert_gltf_fails((gltf_parts){.buffer = "'uri': 'gone.bin', 'byteLength': 320"},
                      "its buffer gone.bin is missing");
    assert_gltf_fails((gltf_parts){.buffer = "'uri': 'my data.bin', 'byteLength': 400"},
                      "my data.bin is cut short");
    write_gltf("model/a.gltf",
               (gltf_parts){.buffer = "'uri': '../my data.bin', 'byteLength': 320"});
    assert_load_fails("model/a.gltf", "is outside its folder");
    assert_int_equal(load("model/a.gltf:root=.")->soup.count, 2);
}

// Each node has the next as its child twice over, which makes 2^40 copies.
static void nodes_that_multiply_are_refused(void **state) {
    (void)state;
    char nodes[2000], *end = nodes;
    for (int i = 1; i <= 40; i++) end += snprintf(end, 40, "{'children': [%d, %d]},", i, i);
    (void)snprintf(end, 40, "{'mesh': 0}");
    assert_gltf_fails((gltf_parts){.nodes = nodes}, "more than");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mesh_test(sides_are_as_the_material_says),
        mesh_test(every_copy_is_drawn_and_keeps_its_front),
        mesh_test(transforms_keep_double_precision),
        mesh_test(wrap_modes_and_texture_transforms_are_baked),
        mesh_test(alpha_is_cut_as_its_mode_says),
        mesh_test(vertex_colours_tint_a_texture),
        mesh_test(a_glb_file_holds_its_image),
        mesh_test(bad_files_name_the_cause),
        mesh_test(nodes_that_multiply_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
