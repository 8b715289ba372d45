#include "tests/fuzz/mesh_seeds.h"

#include "scenes/base/files.h"
#include "scenes/formats/mesh/model.h"
#include "scenes/vector.h"
#include "tests/scratch.h"

#include <string.h>

#define MTL                                                                                        \
    "newmtl a b\nKd 0,5 1 0.25\nd 0.9\nTr 0\nmap_Kd -s 2 2 -o .5 0 -clamp on Brick%20.png\n"       \
    "newmtl c\nmap_d textures\\brick.png\n"
#define PLY                                                                                        \
    "element vertex 3\nproperty uchar x\nproperty uchar y\nproperty uint8 z\nelement face 1\n"     \
    "property list uchar uchar vertex_indices\nend_header\n"

static const char gltf[] =
    "{\"asset\":{\"version\":\"2.0\"},\"extensionsRequired\":[\"KHR_texture_transform\"],"
    "\"buffers\":[{\"uri\":\"plain.mtl\",\"byteLength\":4}],\"cameras\":[{}],"
    "\"accessors\":[{\"componentType\":5126,\"count\":1,\"type\":\"VEC4\"}],"
    "\"materials\":[{\"name\":\"a\",\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"extensions\":"
    "{\"KHR_texture_transform\":{\"texCoord\":1,\"rotation\":1,\"scale\":[1,2],\"offset\":[0,1]}}}}"
    "}],"
    "\"meshes\":[{}],\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":["
    "{\"children\":[1],\"matrix\":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]},"
    "{\"mesh\":0,\"rotation\":[0,0,0,1],\"extensions\":{\"EXT_mesh_gpu_instancing\":"
    "{\"attributes\":{\"ROTATION\":0,\"SCALE\":0}}}}]}";

static void put(FILE *file, const void *bytes, size_t size) {
    assert_int_equal(fwrite(bytes, 1, size, file), size);
}

static void seed_glb(void) {
    const uint32_t size = sizeof gltf - 1;
    FILE *file = fopen("seeds/gltf/binary", "wb");
    put(file, "glTF", 4);
    put(file, (uint32_t[]){2, 32 + size, size}, 12);
    put(file, "JSON", 4);
    put(file, gltf, size);
    put(file, "\4\0\0\0BIN\0abcd", 12);
    assert_int_equal(fclose(file), 0);
}

static void put_record(FILE *file, record_kind kind, const void *data, size_t size) {
    put(file, &(record_header){kind, size}, sizeof(record_header));
    put(file, data, size);
}

static void seed_records(void) {
    const model_material material = {.color = {1, 0.5F, 1, 1},
                                     .cutoff = 0.25F,
                                     .alpha = ALPHA_CUT,
                                     .wrap = {WRAP_CLAMP, WRAP_MIRROR},
                                     .uv_transform = {{1, 0, 0}, {0, -1, 1}}};
    const struct {
        model_part head;
        float positions[9], uvs[6], colors[12];
        uint32_t corners[3];
    } part = {{0, 3, 1, true, true},
              {1, 0, 0, 1, 2, 0, 1, 0, 2},
              {-1, 0, 2, 0, 0, 2},
              {1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1},
              {0, 1, 2}};
    file_contents png;
    assert_int_equal(file_read("seeds/png/opaque", SIZE_MAX, &png, NULL), PT_OK);
    FILE *file = fopen("seeds/records/triangle", "wb");
    put_record(file, RECORD_MISSING_FILE, "a.png", strlen("a.png"));
    put_record(file, RECORD_IMAGE_BYTES, png.bytes, png.size);
    put_record(file, RECORD_MATERIAL, &material, sizeof material);
    put_record(file, RECORD_PART, &part, sizeof part);
    put_record(file, RECORD_INSTANCE, &(model_instance){transform_identity(), 0},
               sizeof(model_instance));
    put_record(file, RECORD_END, "", 0);
    assert_int_equal(fclose(file), 0);
    free(png.bytes);
}

void seed_meshes(void) {
    const char *const texts[][2] = {
        {"plain.mtl", MTL},
        {"seeds/mtl/plain", MTL},
        {"uses-input-mtl.obj",
         "mtllib input.mtl\nv 0 0 0\nusemtl A b\nf 1 1 1\nusemtl c\nf 1 1 1\n"},
        {"seeds/obj/plain",
         "mtllib plain.mtl b.mtl\nv 1e6 0 0 1 0 0\nV 1000000 1,5 0 # a\r\nv 1e6 0 \\\n2\n"
         "vt 0.5\nusemtl a b\nf 1/1/1 2//1 -1/1\nl 1 2\nusemtl d\nf 1 2 3 1\ncstype b\n"},
        {"seeds/ply/text", "ply\nformat ascii 1.0\n" PLY "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
        {"seeds/ply/binary", "ply\nformat binary_big_endian 1.0\n" PLY "abcdefghi\3\1\1\2"},
        {"seeds/gltf/text", gltf},
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        scratch_write(texts[i][0], texts[i][1]);
    seed_glb();
    seed_records();
}
