#include "scenes/formats/mesh/reader/extract_materials.h"

#include "scenes/formats/mesh/reader/named_files.h"
#include "scenes/vector.h"

#include <assimp/GltfMaterial.h>
#include <limits.h>
#include <string.h>

#define KEY(...) ((material_key){__VA_ARGS__})

static const float plain_grey = 0.8F; // For a mesh that gives no colour at all.

// ---- Images ----

static uint32_t send_image(material_sender *sender, const char *key, record_kind kind,
                           const void *data, size_t size) {
    uint32_t index;
    if (name_map_get(&sender->images, key, &index)) return index;
    reader_need(sender->reader, name_map_set(&sender->images, key, sender->image_count));
    reader_send(sender->reader, kind, data, size);
    return sender->image_count++;
}

static uint32_t send_image_file(material_sender *sender, const char *path) {
    return path && *path ? send_image(sender, path, RECORD_IMAGE_FILE, path, strlen(path))
                         : MODEL_NO_IMAGE;
}

// glTF names an embedded image by a star and its index, and FBX by its former path.
static const struct aiTexture *find_embedded(const struct aiScene *imported, const char *name) {
    const unsigned long index = name[0] == '*' ? strtoul(name + 1, NULL, 10) : ULONG_MAX;
    for (unsigned i = 0; i < imported->mNumTextures; i++)
        if (i == index || strcmp(imported->mTextures[i]->mFilename.data, name) == 0)
            return imported->mTextures[i];
    return NULL;
}

static uint32_t send_named_image(material_sender *sender, const char *name) {
    const struct aiTexture *embedded = find_embedded(sender->imported, name);
    if (embedded && embedded->pcData && embedded->mHeight == 0) // Then mWidth counts bytes.
        return send_image(sender, name, RECORD_IMAGE_BYTES, embedded->pcData, embedded->mWidth);
    mesh_reader *reader = sender->reader;
    return send_image_file(sender, named_file_find_or_report(reader, reader->path, name));
}

// ---- Each format's materials ----

static void describe_obj(material_sender *sender, const material_extras *extras,
                         model_material *out) {
    out->image = send_image_file(sender, extras->image_path);
    out->opacity_image = send_image_file(sender, extras->opacity_image_path);
    out->lacks_image = extras->image_path && !*extras->image_path;
    out->wrap[0] = out->wrap[1] = extras->clamps ? WRAP_CLAMP : WRAP_REPEAT;
    // Programs whose image replaces the colour may leave that black.
    const bool is_black = out->color[0] + out->color[1] + out->color[2] == 0;
    if (extras->image_path && (!extras->has_color || is_black))
        out->color[0] = out->color[1] = out->color[2] = 1;
}

static wrap_mode read_wrap_mode(const struct aiMaterial *source, material_key key) {
    int mode = aiTextureMapMode_Wrap;
    assimp_integer(source, key, &mode);
    if (mode == aiTextureMapMode_Mirror) return WRAP_MIRROR;
    return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : WRAP_CLAMP;
}

// Returns the type of the texture that gives the colour, or aiTextureType_NONE.
static unsigned describe_image(material_sender *sender, const struct aiMaterial *source,
                               model_material *out) {
    struct aiString name;
    unsigned type = aiTextureType_DIFFUSE;
    if (!assimp_text(source, KEY(AI_MATKEY_TEXTURE(type, 0)), &name)) {
        type = aiTextureType_BASE_COLOR;
        if (!assimp_text(source, KEY(AI_MATKEY_TEXTURE(type, 0)), &name)) return aiTextureType_NONE;
    }
    out->image = send_named_image(sender, name.data);
    out->lacks_image = out->image == MODEL_NO_IMAGE;
    out->wrap[0] = read_wrap_mode(source, KEY(AI_MATKEY_MAPPINGMODE_U(type, 0)));
    out->wrap[1] = read_wrap_mode(source, KEY(AI_MATKEY_MAPPINGMODE_V(type, 0)));
    return type;
}

static void describe_gltf(material_sender *sender, const struct aiMaterial *source,
                          model_material *out) {
    describe_image(sender, source, out);
    assimp_floats(source, KEY(AI_MATKEY_COLOR_DIFFUSE), out->color, 4);
    struct aiString mode = {0};
    assimp_text(source, KEY(AI_MATKEY_GLTF_ALPHAMODE), &mode);
    const bool is_masked = strcmp(mode.data, "MASK") == 0;
    out->alpha = is_masked || strcmp(mode.data, "BLEND") == 0 ? ALPHA_CUT : ALPHA_IGNORED;
    if (is_masked) assimp_floats(source, KEY(AI_MATKEY_GLTF_ALPHACUTOFF), &out->cutoff, 1);
    int is_two_sided = 0;
    assimp_integer(source, KEY(AI_MATKEY_TWOSIDED), &is_two_sided);
    out->is_one_sided = !is_two_sided;
    // Glass may also be an opaque material that transmits light.
    float transmission = 0;
    assimp_floats(source, KEY(AI_MATKEY_TRANSMISSION_FACTOR), &transmission, 1);
    if (transmission > 0.5F) {
        out->alpha = ALPHA_CUT;
        out->color[3] = 0;
        out->cutoff = 0.5F;
    }
}

// Scales, turns about the image's middle, and moves, as Assimp's TransformUVCoords step does.
static void read_uv_transform(const struct aiMaterial *source, unsigned type, model_material *out) {
    enum { MOVE_U, MOVE_V, SCALE_U, SCALE_V, RADIANS, COUNT };
    float given[COUNT];
    if (!assimp_floats(source, KEY(AI_MATKEY_UVTRANSFORM(type, 0)), given, COUNT)) return;
    const double degrees = given[RADIANS] * 180 / M_PI;
    const double sine = sin_degrees(degrees), cosine = cos_degrees(degrees);
    const double rows[2][3] = {
        {cosine * given[SCALE_U], -sine * given[SCALE_V], (1 - cosine + sine) / 2 + given[MOVE_U]},
        {-sine * given[SCALE_U], -cosine * given[SCALE_V],
         (1 + cosine + sine) / 2 - given[MOVE_V]}};
    memcpy(out->uv_transform, rows, sizeof rows);
}

// Returns the set of texture coordinates.
static int describe_other(material_sender *sender, const struct aiMaterial *source,
                          model_material *out) {
    // Exporters disagree on whether 0 is clear or opaque, and none means an invisible surface.
    if (out->color[3] == 0) out->color[3] = 1;
    struct aiString name;
    if (assimp_text(source, KEY(AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0)), &name))
        out->opacity_image = send_named_image(sender, name.data);
    const unsigned type = describe_image(sender, source, out);
    if (type == aiTextureType_NONE) return 0;
    out->color[0] = out->color[1] = out->color[2] = 1; // Here an image replaces the colour.
    read_uv_transform(source, type, out);
    int uv_set = 0;
    assimp_integer(source, KEY(AI_MATKEY_UVWSRC(type, 0)), &uv_set);
    return uv_set;
}

// ---- Any format ----

static material_extras find_extras(const mesh_reader *reader, const char *name) {
    const size_t length = strlen("material-");
    const size_t index =
        strncmp(name, "material-", length) == 0 ? strtoul(name + length, NULL, 10) : SIZE_MAX;
    return index < reader->materials.count ? reader->materials.items[index]
                                           : material_extras_named(name);
}

// Where it has not, Assimp makes up a colour, which differs between formats and versions.
static bool has_own_color(mesh_format format, const material_extras *extras) {
    if (format == MESH_OBJ) return extras->has_color;
    return format != MESH_PLY && format != MESH_STL &&
           strcmp(extras->name, AI_DEFAULT_MATERIAL_NAME) != 0;
}

const sent_material *send_material_of(material_sender *sender, const struct aiMesh *mesh) {
    mesh_reader *reader = sender->reader;
    if (mesh->mMaterialIndex >= sender->imported->mNumMaterials)
        reader_fail(reader, "there is no material %u", mesh->mMaterialIndex);
    sent_material *sent = &sender->materials[mesh->mMaterialIndex];
    if (sent->is_sent) return sent;

    const struct aiMaterial *source = sender->imported->mMaterials[mesh->mMaterialIndex];
    struct aiString name = {0};
    assimp_text(source, KEY(AI_MATKEY_NAME), &name);
    const material_extras extras = find_extras(reader, name.data);
    const float grey = mesh->mColors[0] ? 1 : plain_grey;
    model_material out = {.color = {grey, grey, grey, 1},
                          .cutoff = 0.5F,
                          .alpha = ALPHA_CUT_IF_USED,
                          .image = MODEL_NO_IMAGE,
                          .opacity_image = MODEL_NO_IMAGE};
    // Scene files are UTF-8, which a name in another encoding, or cut in a character, would break.
    (void)snprintf(out.name, sizeof out.name, "%.*s", (int)sizeof out.name - 1, extras.name);
    for (char *c = out.name; *c; c++)
        if (*c < ' ' || *c > '~') *c = '_';
    memcpy(out.uv_transform, extras.uv_transform, sizeof out.uv_transform);
    if (has_own_color(reader->format, &extras))
        assimp_floats(source, KEY(AI_MATKEY_COLOR_DIFFUSE), out.color, 3);
    assimp_floats(source, KEY(AI_MATKEY_OPACITY), &out.color[3], 1);

    *sent = (sent_material){
        .is_sent = true, .index = sender->material_count++, .uv_set = extras.uv_set};
    if (reader->format == MESH_OBJ)
        describe_obj(sender, &extras, &out);
    else if (reader->format == MESH_GLTF)
        describe_gltf(sender, source, &out);
    else
        sent->uv_set = describe_other(sender, source, &out);
    sent->has_image =
        out.lacks_image || out.image != MODEL_NO_IMAGE || out.opacity_image != MODEL_NO_IMAGE;
    reader_send(reader, RECORD_MATERIAL, &out, sizeof out);
    return sent;
}
