#include "scenes/formats/mesh/reader/gltf.h"

#include "scenes/formats/mesh/reader/named_files.h"
#include "scenes/vector.h"

#include <jansson.h>
#include <string.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };
enum { COMPONENT_FLOAT = 5126, MODE_POINTS = 0 };
enum { MAX_NODE_DEPTH = 1024, MAX_NODES = 1 << 20 };
enum { TRANSLATION, ROTATION, SCALE, POSE_PARTS };

// A node that has a mesh. The indices are of the nodes that Assimp is given.
typedef struct placed_mesh {
    pt_transform placement;
    size_t mesh;
    size_t poses[POSE_PARTS]; // Of its instances. SIZE_MAX for each that is absent.
} placed_mesh;

struct gltf_file {
    mesh_reader *reader;
    json_t *root, *new_nodes;
    size_t *node_of_mesh; // Plus one; 0 until it has one.
    ARRAY(placed_mesh) placed;
    size_t mesh_count, nodes_visited;
};

static json_t *list_of(const gltf_file *file, const char *name) {
    return json_object_get(file->root, name);
}

static json_t *extension_of(const json_t *owner, const char *name) {
    return json_object_get(json_object_get(owner, "extensions"), name);
}

static size_t index_in(const gltf_file *file, const char *list, const json_t *index) {
    const json_int_t value = json_is_integer(index) ? json_integer_value(index) : -1;
    if (value < 0 || (size_t)value >= json_array_size(list_of(file, list)))
        reader_fail(file->reader, "it refers to an item that \"%s\" does not have", list);
    return (size_t)value;
}

static json_t *item_of(const gltf_file *file, const char *list, const json_t *index) {
    return json_array_get(list_of(file, list), index_in(file, list, index));
}

// Leaves `out` alone, and returns false, if there is no such key.
static bool get_numbers(const gltf_file *file, const json_t *owner, const char *key, double *out,
                        size_t count) {
    const json_t *numbers = json_object_get(owner, key);
    for (size_t i = 0; numbers && i < count; i++) {
        if (json_array_size(numbers) != count || !json_is_number(json_array_get(numbers, i)))
            reader_fail(file->reader, "a \"%s\" is not %zu numbers", key, count);
        out[i] = json_number_value(json_array_get(numbers, i));
    }
    return numbers != NULL;
}

// ---- The container and the buffers ----

static uint32_t little_endian_32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static file_contents take_chunk(mesh_reader *reader, file_contents *rest) {
    if (rest->size < CHUNK_HEADER_BYTES ||
        little_endian_32(rest->bytes) > rest->size - CHUNK_HEADER_BYTES)
        reader_fail(reader, "the file is cut short");
    const file_contents chunk = {rest->bytes + CHUNK_HEADER_BYTES, little_endian_32(rest->bytes)};
    *rest = (file_contents){chunk.bytes + chunk.size, rest->size - CHUNK_HEADER_BYTES - chunk.size};
    return chunk;
}

static file_contents read_json_text(mesh_reader *reader, file_contents *binary) {
    file_contents rest = reader_read(reader, reader->path, FILE_BINARY_OR_TEXT);
    if (strncmp((const char *)rest.bytes, "glTF", 4) != 0) return rest;
    if (rest.size < GLB_HEADER_BYTES || little_endian_32(rest.bytes + 8) > rest.size)
        reader_fail(reader, "the file is cut short");
    if (little_endian_32(rest.bytes + 4) != 2) reader_fail(reader, "only glTF 2 can be read");
    if (little_endian_32(rest.bytes + 8) >= GLB_HEADER_BYTES)
        rest.size = little_endian_32(rest.bytes + 8);
    rest = (file_contents){rest.bytes + GLB_HEADER_BYTES, rest.size - GLB_HEADER_BYTES};
    file_contents text = take_chunk(reader, &rest);
    text.size = strnlen((const char *)text.bytes, text.size); // Some pad it with zeros.
    if (rest.size) *binary = take_chunk(reader, &rest);
    return text;
}

static file_contents read_buffer(mesh_reader *reader, const char *uri) {
    const char *path;
    const name_result result = named_file_find(reader, reader->path, uri, &path);
    if (result == NAME_MISSING) reader_fail(reader, "its buffer %.200s is missing", uri);
    if (result == NAME_OUTSIDE)
        reader_fail(reader, "its buffer %.200s is outside its folder; root=FOLDER allows another",
                    uri);
    return reader_read(reader, path, FILE_BINARY);
}

static void add_buffers(gltf_file *file, file_contents binary) {
    mesh_reader *reader = file->reader;
    for (size_t i = 0; i < json_array_size(list_of(file, "buffers")); i++) {
        json_t *buffer = json_array_get(list_of(file, "buffers"), i);
        const char *uri = json_string_value(json_object_get(buffer, "uri"));
        if (uri && strncmp(uri, "data:", strlen("data:")) == 0) continue;
        const file_contents contents = uri ? read_buffer(reader, uri) : binary;
        if ((double)contents.size < json_number_value(json_object_get(buffer, "byteLength")))
            reader_fail(reader, "its buffer %.200s is cut short", uri ? uri : "chunk");
        const char *name = arena_format(&reader->storage, "buffer-%zu.bin", i);
        reader_add_input(reader, (reader_input){name, contents.bytes, contents.size});
        json_object_set_new(buffer, "uri", json_string(name));
    }
}

static void check_version_and_extensions(const gltf_file *file) {
    static const char *const known[] = {
        "EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression",          "KHR_lights_punctual",
        "KHR_materials_unlit",     "KHR_materials_pbrSpecularGlossiness", "KHR_texture_transform"};
    const char *version = json_string_value(json_object_get(list_of(file, "asset"), "version"));
    if (!version || version[0] != '2') reader_fail(file->reader, "only glTF 2 can be read");
    const json_t *required = list_of(file, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool is_known = !name;
        for (size_t k = 0; k < sizeof known / sizeof *known && !is_known; k++)
            is_known = strcmp(name, known[k]) == 0;
        if (!is_known)
            reader_fail(file->reader, "it requires the extension %.100s, which is not supported",
                        name);
    }
}

// ---- Materials ----

static void read_texture_placement(const gltf_file *file, const json_t *texture,
                                   material_extras *out) {
    const json_t *transform = extension_of(texture, "KHR_texture_transform");
    const json_t *uv_set = json_object_get(transform, "texCoord");
    out->uv_set = (int)json_integer_value(uv_set ? uv_set : json_object_get(texture, "texCoord"));
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    get_numbers(file, transform, "offset", offset, 2);
    get_numbers(file, transform, "scale", scale, 2);
    const double degrees = json_number_value(json_object_get(transform, "rotation")) * 180 / M_PI;
    const double sine = sin_degrees(degrees), cosine = cos_degrees(degrees);
    const double rows[2][2] = {{cosine * scale[0], sine * scale[1]},
                               {-sine * scale[0], cosine * scale[1]}};
    for (int i = 0; i < 2; i++) { // Assimp has turned glTF's v into 1 - v.
        out->uv_transform[i][0] = rows[i][0];
        out->uv_transform[i][1] = -rows[i][1];
        out->uv_transform[i][2] = rows[i][1] + offset[i];
    }
}

static void add_materials(gltf_file *file) {
    mesh_reader *reader = file->reader;
    for (size_t i = 0; i < json_array_size(list_of(file, "materials")); i++) {
        json_t *material = json_array_get(list_of(file, "materials"), i);
        const char *name = json_string_value(json_object_get(material, "name"));
        material_extras extras =
            material_extras_named(arena_copy_text(&reader->storage, name ? name : ""));
        const json_t *texture = json_object_get(
            extension_of(material, "KHR_materials_pbrSpecularGlossiness"), "diffuseTexture");
        if (!texture)
            texture = json_object_get(json_object_get(material, "pbrMetallicRoughness"),
                                      "baseColorTexture");
        read_texture_placement(file, texture, &extras);
        reader_need(reader, extras.name && array_push(&reader->materials, extras));
        json_object_set_new(material, "name", json_sprintf("material-%zu", i));
        // Assimp would load these images, which are not drawn.
        json_object_del(material, "normalTexture");
        json_object_del(material, "occlusionTexture");
        json_object_del(material, "emissiveTexture");
        json_object_del(json_object_get(material, "pbrMetallicRoughness"),
                        "metallicRoughnessTexture");
    }
}

// ---- Nodes ----

static pt_transform pose_transform(const double translation[3], const double rotation[4],
                                   const double scale[3]) {
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double squared = x * x + y * y + z * z + w * w, s = squared > 0 ? 2 / squared : 0;
    pt_transform pose = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                          {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                          {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) pose.rows[row][column] *= scale[column];
        pose.rows[row][3] = translation[row];
    }
    return pose;
}

static pt_transform node_transform(const gltf_file *file, const json_t *node) {
    double matrix[16], translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (get_numbers(file, node, "matrix", matrix, 16)) {
        pt_transform given;
        for (int i = 0; i < 12; i++) given.rows[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
        return given;
    }
    get_numbers(file, node, "translation", translation, 3);
    get_numbers(file, node, "rotation", rotation, 4);
    get_numbers(file, node, "scale", scale, 3);
    return pose_transform(translation, rotation, scale);
}

// Returns the item's index.
static size_t add_to(const gltf_file *file, json_t *list, json_t *item) {
    reader_need(file->reader, json_array_append_new(list, item) == 0);
    return json_array_size(list) - 1;
}

static size_t add_node(const gltf_file *file, size_t mesh) {
    return add_to(file, file->new_nodes, json_pack("{sI}", "mesh", (json_int_t)mesh));
}

// Has Assimp decode an accessor of instances, as the positions or the colours of a point cloud.
static size_t add_node_for_accessor(const gltf_file *file, json_t *index, bool is_rotation) {
    json_t *accessor = item_of(file, "accessors", index);
    if (json_integer_value(json_object_get(accessor, "componentType")) != COMPONENT_FLOAT)
        reader_fail(file->reader, "instances are supported only with floats");
    json_t *attributes = json_pack("{sO}", is_rotation ? "COLOR_0" : "POSITION", index);
    if (is_rotation) {
        json_t *filler = json_deep_copy(accessor);
        json_object_set_new(filler, "type", json_string("VEC3"));
        const size_t added = add_to(file, list_of(file, "accessors"), filler);
        json_object_set_new(attributes, "POSITION", json_integer((json_int_t)added));
    }
    json_t *mesh =
        json_pack("{s[{sosi}]}", "primitives", "attributes", attributes, "mode", MODE_POINTS);
    return add_node(file, add_to(file, list_of(file, "meshes"), mesh));
}

static void add_placed_mesh(gltf_file *file, const json_t *node, const pt_transform *placement) {
    static const char *const names[POSE_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    const size_t mesh = index_in(file, "meshes", json_object_get(node, "mesh"));
    if (mesh >= file->mesh_count) reader_fail(file->reader, "there is no mesh %zu", mesh);
    if (!file->node_of_mesh[mesh]) file->node_of_mesh[mesh] = add_node(file, mesh) + 1;
    placed_mesh placed = {.placement = *placement, .mesh = file->node_of_mesh[mesh] - 1};
    const json_t *instances =
        json_object_get(extension_of(node, "EXT_mesh_gpu_instancing"), "attributes");
    for (int i = 0; i < POSE_PARTS; i++) {
        json_t *index = json_object_get(instances, names[i]);
        placed.poses[i] = index ? add_node_for_accessor(file, index, i == ROTATION) : SIZE_MAX;
    }
    reader_need(file->reader, array_push(&file->placed, placed));
}

static void walk_nodes(gltf_file *file, const json_t *indices, const pt_transform *parent,
                       int depth) {
    if (depth > MAX_NODE_DEPTH)
        reader_fail(file->reader, "its nodes form a loop, or nest more than %d deep",
                    MAX_NODE_DEPTH);
    for (size_t i = 0; i < json_array_size(indices); i++) {
        if (++file->nodes_visited > MAX_NODES)
            reader_fail(file->reader, "more than %d nodes", MAX_NODES);
        const json_t *node = item_of(file, "nodes", json_array_get(indices, i));
        const pt_transform own = node_transform(file, node),
                           placement = transform_compose(parent, &own);
        if (json_object_get(node, "mesh")) add_placed_mesh(file, node, &placement);
        walk_nodes(file, json_object_get(node, "children"), &placement, depth + 1);
    }
}

static void flatten_nodes(gltf_file *file) {
    file->mesh_count = json_array_size(list_of(file, "meshes"));
    file->node_of_mesh = arena_allocate(&file->reader->storage, file->mesh_count, sizeof(size_t));
    file->new_nodes = json_array();
    json_t *roots = json_array();
    reader_need(file->reader, file->node_of_mesh && file->new_nodes && roots);
    const json_t *shown = list_of(file, "scene") ? item_of(file, "scenes", list_of(file, "scene"))
                                                 : json_array_get(list_of(file, "scenes"), 0);
    const pt_transform identity = transform_identity();
    walk_nodes(file, json_object_get(shown, "nodes"), &identity, 0);
    if (!file->placed.count) reader_fail(file->reader, "it has no triangles in its scene");

    // An empty node comes last, since Assimp would make a single one the root.
    add_to(file, file->new_nodes, json_object());
    for (size_t i = 0; i < json_array_size(file->new_nodes); i++)
        add_to(file, roots, json_integer((json_int_t)i));
    json_object_set_new(file->root, "nodes", file->new_nodes);
    json_object_set_new(file->root, "scenes", json_pack("[{so}]", "nodes", roots));
    json_object_set_new(file->root, "scene", json_integer(0));
}

static void leave_out_the_rest(gltf_file *file) {
    static const char *const unused[] = {"animations", "skins", "cameras"};
    for (size_t i = 0; i < sizeof unused / sizeof *unused; i++) {
        const size_t count = json_array_size(list_of(file, unused[i]));
        if (count) reader_send_text(file->reader, RECORD_LEFT_OUT, "%s (%zu)", unused[i], count);
        json_object_del(file->root, unused[i]);
    }
    const size_t scenes = json_array_size(list_of(file, "scenes"));
    if (scenes > 1)
        reader_send_text(file->reader, RECORD_LEFT_OUT, "scenes other than the default (%zu)",
                         scenes - 1);
}

gltf_file *gltf_prepare(mesh_reader *reader) {
    gltf_file *file = arena_allocate(&reader->storage, 1, sizeof *file);
    reader_need(reader, file);
    file_contents binary = {0};
    const file_contents text = read_json_text(reader, &binary);
    json_error_t error;
    *file = (gltf_file){
        .reader = reader,
        .root = json_loadb((const char *)text.bytes, text.size, JSON_ALLOW_NUL, &error)};
    if (!file->root) reader_fail(reader, "line %d: %s", error.line, error.text);
    check_version_and_extensions(file);
    leave_out_the_rest(file);
    reader_add_input(reader, (reader_input){.name = "mesh.gltf"});
    add_buffers(file, binary);
    add_materials(file);
    flatten_nodes(file);
    const char *rewritten = json_dumps(file->root, JSON_COMPACT);
    reader_need(reader, rewritten);
    reader->inputs.items[0] = (reader_input){"mesh.gltf", rewritten, strlen(rewritten)};
    json_decref(file->root);
    file->root = file->new_nodes = NULL;
    return file;
}

// ---- Instances ----

static const struct aiNode *node_at(const gltf_file *file, const struct aiScene *imported,
                                    size_t index) {
    if (index >= imported->mRootNode->mNumChildren) reader_fail(file->reader, "Assimp lost a node");
    return imported->mRootNode->mChildren[index];
}

static pt_transform instance_pose(const struct aiMesh *const poses[POSE_PARTS], size_t index) {
    const struct aiVector3D t =
        poses[TRANSLATION] ? poses[TRANSLATION]->mVertices[index] : (struct aiVector3D){0, 0, 0};
    const struct aiColor4D r =
        poses[ROTATION] ? poses[ROTATION]->mColors[0][index] : (struct aiColor4D){0, 0, 0, 1};
    const struct aiVector3D s =
        poses[SCALE] ? poses[SCALE]->mVertices[index] : (struct aiVector3D){1, 1, 1};
    return pose_transform((double[]){t.x, t.y, t.z}, (double[]){r.r, r.g, r.b, r.a},
                          (double[]){s.x, s.y, s.z});
}

// Returns the number of instances.
static size_t find_poses(const gltf_file *file, const struct aiScene *imported,
                         const placed_mesh *placed, const struct aiMesh *poses[POSE_PARTS]) {
    size_t count = 0;
    for (int i = 0; i < POSE_PARTS; i++) {
        if (placed->poses[i] == SIZE_MAX) continue;
        const struct aiNode *node = node_at(file, imported, placed->poses[i]);
        poses[i] = node->mNumMeshes ? imported->mMeshes[node->mMeshes[0]] : NULL;
        if (!poses[i] || (count && count != poses[i]->mNumVertices) ||
            (i == ROTATION && !poses[i]->mColors[0]))
            reader_fail(file->reader, "the attributes of its instances differ in length");
        count = poses[i]->mNumVertices;
    }
    return count ? count : 1;
}

void gltf_place_meshes(gltf_file *file, const struct aiScene *imported, gltf_visitor *place,
                       void *context) {
    for (size_t i = 0; i < file->placed.count; i++) {
        const placed_mesh *placed = &file->placed.items[i];
        const struct aiMesh *poses[POSE_PARTS] = {0};
        const size_t count = find_poses(file, imported, placed, poses);
        for (size_t k = 0; k < count; k++) {
            const pt_transform pose = instance_pose(poses, k);
            const pt_transform placement = transform_compose(&placed->placement, &pose);
            place(context, node_at(file, imported, placed->mesh), &placement);
        }
    }
}
