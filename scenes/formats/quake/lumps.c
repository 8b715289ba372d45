#include "scenes/formats/quake/lumps.h"

#include "scenes/base/failure.h"
#include "scenes/vector.h"

typedef enum lump_id {
    LUMP_ENTITIES,
    LUMP_PLANES,
    LUMP_TEXTURES,
    LUMP_VERTICES,
    LUMP_VISIBILITY,
    LUMP_NODES,
    LUMP_TEXINFOS,
    LUMP_FACES,
    LUMP_LIGHTING,
    LUMP_CLIP_NODES,
    LUMP_LEAVES,
    LUMP_LEAF_FACES,
    LUMP_EDGES,
    LUMP_FACE_EDGES,
    LUMP_MODELS,
    LUMP_COUNT,
} lump_id;

// BSP2 widens indices to 32 bits and bounds to floats. Its forerunner widened the indices alone.
typedef enum dialect { VERSION_29, EARLY_BSP2, BSP2, DIALECT_COUNT } dialect;

static const struct {
    const char *name;
    uint32_t record_size[DIALECT_COUNT];
} layouts[LUMP_COUNT] = {
    {"entities", {1, 1, 1}},     {"planes", {20, 20, 20}},  {"textures", {1, 1, 1}},
    {"vertices", {12, 12, 12}},  {"visibility", {1, 1, 1}}, {"nodes", {24, 32, 44}},
    {"texinfo", {40, 40, 40}},   {"faces", {20, 28, 28}},   {"lighting", {1, 1, 1}},
    {"clip nodes", {8, 12, 12}}, {"leaves", {28, 32, 44}},  {"leaf faces", {1, 1, 1}},
    {"edges", {4, 8, 8}},        {"face edges", {4, 4, 4}}, {"models", {64, 64, 64}},
};

enum { HEADER_SIZE = 4 + 8 * LUMP_COUNT, TEXTURE_HEADER_SIZE = 40 };
enum {
    CONTENTS_SOLID = -2,
    CONTENTS_WATER = -3,
    CONTENTS_SLIME = -4,
    CONTENTS_LAVA = -5,
    CONTENTS_SKY = -6,
    LAST_SHORT_CLIP_NODE = 0xfff0
};

typedef struct decoder {
    dialect dialect;
    quake_bytes lumps[LUMP_COUNT];
    quake_file *file;
    const uint8_t *at; // The next field.
    uint64_t corners_used, texels_used;
    bool has_masked_texture;
} decoder;

static uint32_t count_of(const decoder *in, lump_id lump) {
    return (uint32_t)(in->lumps[lump].size / layouts[lump].record_size[in->dialect]);
}

static void seek(decoder *in, lump_id lump, size_t record) {
    in->at = in->lumps[lump].bytes + record * layouts[lump].record_size[in->dialect];
}

static uint32_t next_u32(decoder *in) {
    in->at += 4;
    return quake_u32(in->at - 4);
}

static uint32_t next_index(decoder *in) {
    if (in->dialect != VERSION_29) return next_u32(in);
    in->at += 2;
    return in->at[-2] | (uint32_t)in->at[-1] << 8;
}

static double next_float(decoder *in) {
    const union {
        uint32_t bits;
        float value;
    } field = {next_u32(in)};
    return field.value;
}

static pt_vec3 next_vec3(decoder *in) {
    const double x = next_float(in), y = next_float(in), z = next_float(in);
    return (pt_vec3){x, y, z};
}

// Both are false for NaN.
static bool is_near(double value) { return fabs(value) <= QUAKE_MAX_COORDINATE; }
static bool point_is_near(pt_vec3 p) { return is_near(p.x) && is_near(p.y) && is_near(p.z); }

static bool fits(pt_range range, uint32_t count) {
    return (uint64_t)range.first + range.count <= count;
}

// Each of these decodes the record at the cursor, and returns what is wrong with it or NULL.

static const char *decode_plane(decoder *in, uint32_t index) {
    bsp_plane *plane = &in->file->planes[index];
    plane->normal = next_vec3(in);
    plane->distance = next_float(in);
    const bool valid = fabs(vec3_length(plane->normal) - 1) < 0.01 && isfinite(plane->distance);
    return valid ? NULL : "has no unit normal or no finite distance";
}

static const char *decode_corner(decoder *in, uint32_t index) {
    const int64_t edge = (int32_t)next_u32(in);
    const bool reversed = edge < 0;
    const size_t number = (size_t)(reversed ? -edge : edge);
    if (number >= count_of(in, LUMP_EDGES)) return "names an edge that does not exist";
    seek(in, LUMP_EDGES, number);
    const uint32_t start = next_index(in), end = next_index(in), vertex = reversed ? end : start;
    if (vertex >= count_of(in, LUMP_VERTICES)) return "leads to a vertex that does not exist";
    seek(in, LUMP_VERTICES, vertex);
    in->file->corners[index] = next_vec3(in);
    return point_is_near(in->file->corners[index]) ? NULL
                                                   : "leads to a vertex that is out of range";
}

static const char *decode_texinfo(decoder *in, uint32_t index) {
    quake_texinfo *info = &in->file->texinfos[index];
    for (int i = 0; i < 8; i++) {
        const double value = next_float(in);
        if (!(fabs(value) < 1e9)) return "has a mapping that is out of range";
        (i < 4 ? info->to_texels.u : info->to_texels.v)[i % 4] = value;
    }
    info->texture = next_u32(in);
    info->is_unlit = next_u32(in) & 1;
    // A level compiled without textures gets a single missing one, whatever its indices say.
    if (in->lumps[LUMP_TEXTURES].size <= 4) info->texture = 0;
    return info->texture < in->file->texture_count ? NULL : "names a texture that does not exist";
}

static const char *decode_face(decoder *in, uint32_t index) {
    quake_face *face = &in->file->faces[index];
    face->plane = next_index(in);
    face->side = next_index(in) ? BSP_BACK : BSP_FRONT;
    face->corners.first = next_u32(in);
    face->corners.count = next_index(in);
    face->texinfo = next_index(in);
    for (int i = 0; i < QUAKE_STYLES_PER_FACE; i++) face->styles[i] = *in->at++;
    face->light_offset = (int32_t)next_u32(in);
    in->corners_used += face->corners.count;
    if (face->plane >= in->file->plane_count) return "names a plane that does not exist";
    if (face->texinfo >= in->file->texinfo_count) return "names a texinfo that does not exist";
    if (face->corners.count > QUAKE_MAX_FACE_POINTS) return "has more than 256 edges";
    if (!fits(face->corners, in->file->corner_count) || in->corners_used > in->file->corner_count)
        return "has edges that do not exist or belong to another face";
    return NULL;
}

static const char *decode_node(decoder *in, uint32_t index) {
    const uint32_t plane = next_u32(in);
    if (plane >= in->file->plane_count) return "names a plane that does not exist";
    bsp_node *node = &in->file->nodes[index];
    node->plane = in->file->planes[plane];
    for (int side = 0; side < 2; side++) {
        uint32_t child = next_index(in);
        // Large levels use all 16 bits for nodes, and count leaves down from the top.
        if (in->dialect == VERSION_29 && child >= in->file->node_count) child |= 0xffff0000;
        node->children[side] = (bsp_child)child;
        if (node->children[side] < 0 &&
            bsp_child_leaf(node->children[side]) >= in->file->leaf_count)
            return "has a child that does not exist";
    }
    in->at += in->dialect == BSP2 ? 24 : 12;
    pt_range *faces = &in->file->node_faces[index];
    faces->first = next_index(in);
    faces->count = next_index(in);
    return fits(*faces, in->file->face_count) ? NULL : "names faces that do not exist";
}

// The picture does not depend on these, so a damaged one is no error: it just leads nowhere.
static const char *decode_clip_node(decoder *in, uint32_t index) {
    const uint32_t plane = next_u32(in);
    bsp_node *node = &in->file->clip_nodes[index];
    *node = (bsp_node){.children = {-1, -1}};
    if (plane >= in->file->plane_count) return NULL;
    node->plane = in->file->planes[plane];
    for (int side = 0; side < 2; side++) {
        uint32_t child = next_index(in);
        if (in->dialect == VERSION_29 && child > LAST_SHORT_CLIP_NODE) child |= 0xffff0000;
        node->children[side] = (bsp_child)child;
    }
    return NULL;
}

static quake_contents contents_of(int32_t number) {
    switch (number) {
    case CONTENTS_SOLID: return QUAKE_SOLID;
    case CONTENTS_WATER: return QUAKE_WATER;
    case CONTENTS_SLIME:
    case CONTENTS_LAVA: return QUAKE_HARMFUL;
    case CONTENTS_SKY: return QUAKE_SKY;
    default: return QUAKE_AIR;
    }
}

// Compilers put all solid space in leaf 0, except that of a func_detail_fence. Its leaves list the
// faces that are seen through it, if they touch any.
static const char *decode_leaf(decoder *in, uint32_t index) {
    const int32_t number = (int32_t)next_u32(in);
    in->at += in->dialect == BSP2 ? 28 : 16; // Visibility and bounds.
    next_index(in);
    const bool has_faces = next_index(in) > 0;
    const bool is_fence =
        number == CONTENTS_SOLID && index > 0 && (has_faces || in->has_masked_texture);
    in->file->leaves[index] = is_fence ? QUAKE_FENCE : contents_of(number);
    return number < 0 ? NULL : "has contents of no known kind";
}

static const char *decode_model(decoder *in, uint32_t index) {
    quake_model *model = &in->file->models[index];
    model->low = next_vec3(in);
    model->high = next_vec3(in);
    in->at += 12; // The origin, which Quake never sets.
    model->root = (bsp_child)next_u32(in);
    model->player_hull = (bsp_child)next_u32(in);
    in->at += 12; // The hulls for larger monsters, and the number of leaves.
    model->faces.first = next_u32(in);
    model->faces.count = next_u32(in);
    if (!fits(model->faces, in->file->face_count)) return "names faces that do not exist";
    if (model->faces.count && (!point_is_near(model->low) || !point_is_near(model->high)))
        return "has bounds that are out of range";
    return index == 0 && model->root < 0 ? "has no tree" : NULL;
}

static const char *decode_texture(decoder *in, uint32_t index) {
    const quake_bytes lump = in->lumps[LUMP_TEXTURES];
    const uint64_t offset = quake_u32(lump.bytes + 4 + 4 * (size_t)index);
    if (offset == UINT32_MAX) return NULL;
    if (offset + TEXTURE_HEADER_SIZE > lump.size) return "starts past the end of its lump";
    quake_texture *texture = &in->file->textures[index];
    memcpy(texture->name, lump.bytes + offset, sizeof texture->name - 1);
    for (char *letter = texture->name; *letter; letter++)
        if (*letter < ' ' || *letter > '~') *letter = '?';
    in->has_masked_texture |= texture->name[0] == '{';
    in->at = lump.bytes + offset + sizeof texture->name - 1;
    texture->width = next_u32(in);
    texture->height = next_u32(in);
    const uint64_t start = next_u32(in), size = (uint64_t)texture->width * texture->height;
    if (start == 0 || size == 0) return NULL;
    if (texture->width > PT_MAX_TEXTURE_SIDE || texture->height > PT_MAX_TEXTURE_SIDE)
        return "has a side of more than 8192 texels";
    in->texels_used += size;
    if (offset + start + size > lump.size || in->texels_used > lump.size)
        return "has more texels than its lump holds";
    texture->indices = lump.bytes + offset + start;
    return NULL;
}

static pt_status find_dialect(quake_bytes source, decoder *in, pt_error *err) {
    static const char magics[DIALECT_COUNT][4] = {{29}, {'2', 'P', 'S', 'B'}, {'B', 'S', 'P', '2'}};
    if (source.size < HEADER_SIZE)
        return fail_with(err, PT_BAD_ARGUMENT, "%zu bytes are too few for a BSP file's header",
                         source.size);
    for (in->dialect = VERSION_29; in->dialect < DIALECT_COUNT; in->dialect++)
        if (memcmp(source.bytes, magics[in->dialect], 4) == 0) return PT_OK;
    const char *found = "not a Quake BSP file";
    if (quake_u32(source.bytes) == 30) found = "a Half-Life level";
    if (memcmp(source.bytes, "IBSP", 4) == 0) found = "a Quake II or Quake III level";
    if (memcmp(source.bytes, "VBSP", 4) == 0) found = "a Source level";
    return fail_with(err, PT_BAD_ARGUMENT, "this is %s; expected BSP version 29 or BSP2", found);
}

static pt_status find_lumps(quake_bytes source, decoder *in, pt_error *err) {
    in->at = source.bytes + 4;
    for (lump_id lump = 0; lump < LUMP_COUNT; lump++) {
        const size_t offset = next_u32(in), size = next_u32(in);
        if (size && offset + size > source.size)
            return fail_with(err, PT_BAD_ARGUMENT,
                             "truncated: the %s lump ends at byte %zu, the file at %zu",
                             layouts[lump].name, offset + size, source.size);
        if (lump != LUMP_CLIP_NODES && size % layouts[lump].record_size[in->dialect])
            return fail_with(err, PT_BAD_ARGUMENT, "the %s lump ends within a record",
                             layouts[lump].name);
        in->lumps[lump] = (quake_bytes){source.bytes + (size ? offset : 0), size};
    }
    if (count_of(in, LUMP_MODELS) == 0)
        return fail_with(err, PT_BAD_ARGUMENT, "the models lump is empty, so there is no world");
    return PT_OK;
}

static bool allocate(const decoder *in, uint32_t texture_count, arena *storage, quake_file *out) {
    *out = (quake_file){.entities = in->lumps[LUMP_ENTITIES],
                        .lighting = in->lumps[LUMP_LIGHTING],
                        .plane_count = count_of(in, LUMP_PLANES),
                        .corner_count = count_of(in, LUMP_FACE_EDGES),
                        .texture_count = texture_count ? texture_count : 1,
                        .texinfo_count = count_of(in, LUMP_TEXINFOS),
                        .face_count = count_of(in, LUMP_FACES),
                        .node_count = count_of(in, LUMP_NODES),
                        .clip_node_count = count_of(in, LUMP_CLIP_NODES),
                        .leaf_count = count_of(in, LUMP_LEAVES),
                        .model_count = count_of(in, LUMP_MODELS)};
    out->planes = arena_allocate(storage, out->plane_count, sizeof *out->planes);
    out->corners = arena_allocate(storage, out->corner_count, sizeof *out->corners);
    out->textures = arena_allocate(storage, out->texture_count, sizeof *out->textures);
    out->texinfos = arena_allocate(storage, out->texinfo_count, sizeof *out->texinfos);
    out->faces = arena_allocate(storage, out->face_count, sizeof *out->faces);
    out->nodes = arena_allocate(storage, out->node_count, sizeof *out->nodes);
    out->clip_nodes = arena_allocate(storage, out->clip_node_count, sizeof *out->clip_nodes);
    out->node_faces = arena_allocate(storage, out->node_count, sizeof *out->node_faces);
    out->leaves = arena_allocate(storage, out->leaf_count, sizeof *out->leaves);
    out->models = arena_allocate(storage, out->model_count, sizeof *out->models);
    return out->planes && out->corners && out->textures && out->texinfos && out->faces &&
           out->nodes && out->clip_nodes && out->node_faces && out->leaves && out->models;
}

pt_status quake_decode(quake_bytes source, arena *storage, quake_file *out, pt_error *err) {
    decoder in = {.file = out};
    pt_status status = find_dialect(source, &in, err);
    if (status == PT_OK) status = find_lumps(source, &in, err);
    if (status != PT_OK) return status;
    const quake_bytes textures = in.lumps[LUMP_TEXTURES];
    const uint32_t texture_count = textures.size < 4 ? 0 : quake_u32(textures.bytes);
    if (texture_count && texture_count >= textures.size / 4)
        return fail_with(err, PT_BAD_ARGUMENT, "the textures lump is too short for %u textures",
                         texture_count);
    if (!allocate(&in, texture_count, storage, out)) return fail_no_memory(err);

    static const struct {
        lump_id lump;
        const char *noun;
        const char *(*decode)(decoder *in, uint32_t index);
    } steps[] = {
        {LUMP_PLANES, "plane", decode_plane},
        {LUMP_FACE_EDGES, "face edge", decode_corner},
        {LUMP_TEXTURES, "texture", decode_texture},
        {LUMP_TEXINFOS, "texinfo", decode_texinfo},
        {LUMP_FACES, "face", decode_face},
        {LUMP_NODES, "node", decode_node},
        {LUMP_LEAVES, "leaf", decode_leaf},
        {LUMP_MODELS, "model", decode_model},
        {LUMP_CLIP_NODES, "clip node", decode_clip_node},
    };
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++) {
        const lump_id lump = steps[step].lump;
        const uint32_t count = lump == LUMP_TEXTURES ? texture_count : count_of(&in, lump);
        for (uint32_t i = 0; i < count; i++) {
            seek(&in, lump, i);
            const char *fault = steps[step].decode(&in, i);
            if (fault)
                return fail_with(err, PT_BAD_ARGUMENT, "%s %u %s", steps[step].noun, i, fault);
        }
    }
    return PT_OK;
}
