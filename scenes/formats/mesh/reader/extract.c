#include "scenes/formats/mesh/reader/extract.h"

#include "scenes/formats/mesh/reader/extract_materials.h"
#include "scenes/formats/mesh/reader/gltf.h"
#include "scenes/formats/mesh/reader/obj.h"
#include "scenes/formats/mesh/reader/ply.h"
#include "scenes/formats/mesh/reader/stl.h"
#include "scenes/formats/mesh/reader/triangulate.h"
#include "scenes/vector.h"

#include <string.h>

enum { MAX_INSTANCES = 1 << 22 };

typedef struct sent_part {
    bool is_sent;
    uint32_t index, triangle_count, points_and_lines;
} sent_part;

typedef struct extraction {
    mesh_reader *reader;
    const struct aiScene *imported;
    material_sender materials;
    sent_part *parts; // One for each of Assimp's meshes.
    uint32_t part_count;
    pt_transform to_scene;
    uint64_t instance_count, triangle_count, points_and_lines;
} extraction;

// ---- Parts ----

static void count_faces(mesh_reader *reader, const struct aiMesh *mesh, sent_part *counts) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (!face->mNumIndices) reader_fail(reader, "the file is cut short, or has an empty face");
        for (unsigned k = 0; k < face->mNumIndices; k++)
            if (face->mIndices[k] >= mesh->mNumVertices)
                reader_fail(reader, "a face has vertex %u, but there are only %u",
                            face->mIndices[k], mesh->mNumVertices);
        counts->points_and_lines += face->mNumIndices < 3;
        counts->triangle_count += face->mNumIndices < 3 ? 0 : face->mNumIndices - 2;
        if (counts->triangle_count > MESH_MAX_TRIANGLES)
            reader_fail(reader, "more than %d triangles", MESH_MAX_TRIANGLES);
    }
}

static void send_part(extraction *self, const struct aiMesh *mesh, sent_part *sent) {
    mesh_reader *reader = self->reader;
    const sent_material *material = send_material_of(&self->materials, mesh);
    const bool has_set = material->uv_set > 0 &&
                         material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS &&
                         mesh->mTextureCoords[material->uv_set];
    const struct aiVector3D *uvs =
        material->has_image ? mesh->mTextureCoords[has_set ? material->uv_set : 0] : NULL;
    const model_part header = {material->index, mesh->mNumVertices, sent->triangle_count,
                               uvs != NULL, mesh->mColors[0] != NULL};
    model_part *part = malloc(part_size(&header));
    reader_need(reader, part);
    *part = header;

    const size_t count = mesh->mNumVertices;
    const float *positions = (const float *)(part + 1);
    float *next = mempcpy(part + 1, mesh->mVertices, count * sizeof *mesh->mVertices);
    for (size_t i = 0; uvs && i < count; i++) {
        *next++ = uvs[i].x;
        *next++ = uvs[i].y;
    }
    if (mesh->mColors[0]) next = mempcpy(next, mesh->mColors[0], count * sizeof *mesh->mColors[0]);
    for (const float *number = positions; number < next; number++)
        if (!isfinite(*number)) reader_fail(reader, "a vertex has a value that is NaN or infinite");

    uint32_t *triangles = (uint32_t *)next;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3) continue;
        reader_need(reader,
                    triangulate_face(positions, face->mIndices, face->mNumIndices, triangles));
        triangles += (size_t)3 * (face->mNumIndices - 2);
    }
    reader_send(reader, RECORD_PART, part, part_size(part));
    free(part);
    sent->index = self->part_count++;
}

// ---- Nodes ----

static void place_meshes_of(void *context, const struct aiNode *node,
                            const pt_transform *placement) {
    extraction *self = context;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= self->imported->mNumMeshes)
            reader_fail(self->reader, "there is no mesh %u", node->mMeshes[i]);
        const struct aiMesh *mesh = self->imported->mMeshes[node->mMeshes[i]];
        sent_part *part = &self->parts[node->mMeshes[i]];
        if (!part->is_sent) count_faces(self->reader, mesh, part);
        if (!part->is_sent && part->triangle_count) send_part(self, mesh, part);
        part->is_sent = true;
        self->points_and_lines += part->points_and_lines;
        self->triangle_count += part->triangle_count;
        if (self->triangle_count > MESH_MAX_TRIANGLES)
            reader_fail(self->reader, "more than %d triangles", MESH_MAX_TRIANGLES);
        if (++self->instance_count > MAX_INSTANCES)
            reader_fail(self->reader, "more than %d copies of meshes", MAX_INSTANCES);
        const model_instance instance = {transform_compose(&self->to_scene, placement),
                                         part->index};
        if (part->triangle_count)
            reader_send(self->reader, RECORD_INSTANCE, &instance, sizeof instance);
    }
}

static void walk_nodes(extraction *self, const struct aiNode *node, const pt_transform *placement) {
    place_meshes_of(self, node, placement);
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiMatrix4x4 *m = &node->mChildren[i]->mTransformation;
        const pt_transform own = {{{m->a1, m->a2, m->a3, m->a4},
                                   {m->b1, m->b2, m->b3, m->b4},
                                   {m->c1, m->c2, m->c3, m->c4}}};
        const pt_transform composed = transform_compose(placement, &own);
        walk_nodes(self, node->mChildren[i], &composed);
    }
}

// Assimp gives COLLADA's axis as a turn of the root node, and FBX's as metadata. The root's
// transform is otherwise ignored: it only converts axes and units.
static mesh_up up_as_file_says(const extraction *self) {
    const struct aiMatrix4x4 *root = &self->imported->mRootNode->mTransformation;
    if (self->reader->format == MESH_COLLADA && root->b2 == 0)
        return root->b1 != 0 ? MESH_UP_X : MESH_UP_Z;
    const struct aiMetadata *facts =
        self->reader->format == MESH_FBX ? self->imported->mMetaData : NULL;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (strcmp(facts->mKeys[i].data, "UpAxis") != 0 || facts->mValues[i].mType != AI_INT32)
            continue;
        const int32_t axis = *(const int32_t *)facts->mValues[i].mData;
        if (axis == 0 || axis == 2) return axis ? MESH_UP_Z : MESH_UP_X;
    }
    return MESH_UP_Y;
}

static pt_transform turn_upright(mesh_up up) {
    if (up == MESH_UP_X) return (pt_transform){{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}};
    if (up == MESH_UP_Y) return (pt_transform){{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    return transform_identity();
}

// ---- The file ----

static void prepare_other(mesh_reader *reader) {
    static const char *const names[] = {[MESH_COLLADA] = "mesh.dae", [MESH_FBX] = "mesh.fbx"};
    const file_contents file = reader_read(reader, reader->path, FILE_BINARY_OR_TEXT);
    if (!file.size) reader_fail(reader, "the file is empty");
    reader_add_input(reader, (reader_input){names[reader->format], file.bytes, file.size});
}

static void report_left_out(const extraction *self) {
    const struct {
        const char *what;
        uint64_t count;
    } unused[] = {{"points and lines", self->points_and_lines},
                  {"animations", self->imported->mNumAnimations},
                  {"cameras", self->imported->mNumCameras},
                  {"lights", self->imported->mNumLights}};
    for (size_t i = 0; i < sizeof unused / sizeof *unused; i++)
        if (unused[i].count)
            reader_send_text(self->reader, RECORD_LEFT_OUT, "%s (%llu)", unused[i].what,
                             (unsigned long long)unused[i].count);
}

void extract_model(mesh_reader *reader) {
    pt_vec3 origin = {0};
    gltf_file *gltf = NULL;
    if (reader->format == MESH_OBJ)
        origin = obj_prepare(reader);
    else if (reader->format == MESH_GLTF)
        gltf = gltf_prepare(reader);
    else if (reader->format == MESH_PLY)
        ply_prepare(reader);
    else if (reader->format == MESH_STL)
        stl_prepare(reader);
    else
        prepare_other(reader);

    const struct aiScene *imported = assimp_import(reader);
    extraction self = {
        .reader = reader,
        .imported = imported,
        .materials = {.reader = reader,
                      .imported = imported,
                      .materials = arena_allocate(&reader->storage, imported->mNumMaterials,
                                                  sizeof(sent_material))},
        .parts = arena_allocate(&reader->storage, imported->mNumMeshes, sizeof(sent_part)),
    };
    reader_need(reader, self.parts && self.materials.materials);
    self.to_scene =
        turn_upright(reader->options->up ? reader->options->up : up_as_file_says(&self));
    const pt_transform from_origin = transform_translation(origin);
    if (gltf)
        gltf_place_meshes(gltf, imported, place_meshes_of, &self);
    else if (!(imported->mFlags &
               AI_SCENE_FLAGS_INCOMPLETE)) // Then Assimp draws the nodes as bones.
        walk_nodes(&self, imported->mRootNode, &from_origin);
    if (!self.triangle_count)
        reader_fail(reader, "it has no triangles%s",
                    self.points_and_lines ? ", only points or lines" : "");
    report_left_out(&self);
}
