// A mesh file's contents in one form for all formats, and the records that carry them from the
// reader process to its parent.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/base/array.h"
#include "scenes/formats/mesh/mesh.h"

#include <stdio.h>

#define MODEL_NO_IMAGE UINT32_MAX

// Model records are followed by the data that their comments name.
typedef enum record_kind {
    RECORD_PROGRESS,       // A double: the share of the input that Assimp has taken.
    RECORD_MISSING_FILE,   // Text: a name that led to no file.
    RECORD_OUTSIDE_FILE,   // Text: a name that led out of the mesh's folder.
    RECORD_LEFT_OUT,       // Text: something in the file that is not drawn.
    RECORD_IMAGE_FILE,     // Text: the path of the next image.
    RECORD_IMAGE_BYTES,    // The next image, still encoded.
    RECORD_MATERIAL,       // model_material
    RECORD_PART,           // model_part
    RECORD_INSTANCE,       // model_instance
    RECORD_FAILURE,        // Text. The last record.
    RECORD_SYSTEM_FAILURE, // Text. The last record.
    RECORD_OUT_OF_MEMORY,  // The last record.
    RECORD_END,
} record_kind;

typedef struct record_header {
    uint64_t kind, size;
} record_header;

typedef struct model_image {
    const char *path; // NULL if it is embedded.
    const uint8_t *bytes;
    size_t size;
} model_image;

typedef enum wrap_mode { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } wrap_mode;

typedef enum alpha_mode {
    ALPHA_IGNORED,
    ALPHA_CUT,         // Holes where alpha is under the cutoff.
    ALPHA_CUT_IF_USED, // The same, but an image that is all holes is taken to have no alpha.
} alpha_mode;

typedef struct model_material {
    char name[64];
    float color[4]; // Red, green, blue and alpha, from 0 to 1. Multiplies the image.
    float cutoff;
    alpha_mode alpha;
    uint32_t image, opacity_image; // Or MODEL_NO_IMAGE.
    wrap_mode wrap[2];             // Along u and v.
    double uv_transform[2][3];     // From a part's (u, v, 1) to repeats, with v = 0 at the top.
    uint8_t lacks_image, is_one_sided;
} model_material;

// Triangles of one material. Followed by the arrays below, in their order.
typedef struct model_part {
    uint32_t material, vertex_count, triangle_count;
    uint8_t has_uvs, has_colors;
} model_part;

typedef struct part_arrays {
    const float *positions;    // x, y, z
    const float *uvs;          // u, v with v = 0 at the bottom, or NULL.
    const float *colors;       // Red, green, blue, alpha, or NULL.
    const uint32_t *triangles; // Three vertex indices each.
} part_arrays;

static inline size_t part_size(const model_part *part) {
    const size_t floats = 3U + (part->has_uvs ? 2 : 0) + (part->has_colors ? 4 : 0);
    return sizeof *part + 4 * (floats * part->vertex_count + (size_t)3 * part->triangle_count);
}

static inline part_arrays part_arrays_of(const model_part *part) {
    const size_t count = part->vertex_count;
    const float *positions = (const float *)(part + 1), *uvs = positions + 3 * count;
    const float *colors = uvs + (part->has_uvs ? 2 * count : 0);
    const void *triangles = colors + (part->has_colors ? 4 * count : 0);
    return (part_arrays){positions, part->has_uvs ? uvs : NULL, part->has_colors ? colors : NULL,
                         triangles};
}

typedef struct model_instance {
    pt_transform placement; // Into the scene, where Z is up.
    uint64_t part;
} model_instance;

typedef ARRAY(const char *) text_list;

// Every index in it is in range.
typedef struct mesh_model {
    ARRAY(model_image) images;
    ARRAY(const model_material *) materials;
    ARRAY(const model_part *) parts;
    ARRAY(const model_instance *) instances;
    text_list missing_files, outside_files, left_out;
    arena storage;
} mesh_model;

// Free *out after a failure too.
pt_status model_read(const char *path, const mesh_options *options, partition_progress progress,
                     mesh_model *out, pt_error *err);
// The second half of that. Sets *is_broken_off, and no message, if the records stop or turn to
// nonsense before the last one.
pt_status model_collect(FILE *records, partition_progress progress, mesh_model *model,
                        bool *is_broken_off, pt_error *err);
void model_free(mesh_model *model);

// Fills an empty builder.
pt_status mesh_add_model(mesh_model *model, mesh_format format, const mesh_options *options,
                         scene_builder *builder, pt_error *err);
