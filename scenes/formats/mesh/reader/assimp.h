// Assimp's C API. The library is loaded by name, so that the reader can say when it is missing.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

#include <assimp/scene.h>

void assimp_load(mesh_reader *reader); // Before anything below.

// In the reader process: imports the reader's inputs, without post-processing.
const struct aiScene *assimp_import(mesh_reader *reader);

// A material's key, with the texture type and index that Assimp's AI_MATKEY macros expand to.
typedef struct material_key {
    const char *name;
    unsigned type, index;
} material_key;

// These leave *out alone, and return false, if the material lacks the key.
bool assimp_floats(const struct aiMaterial *material, material_key key, float *out, unsigned count);
bool assimp_integer(const struct aiMaterial *material, material_key key, int *out);
bool assimp_text(const struct aiMaterial *material, material_key key, struct aiString *out);
