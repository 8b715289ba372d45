// The part of glTF that Assimp loses. It rounds node transforms to floats, drops instancing and
// ignores required extensions, so the nodes are read here and Assimp is given one for each mesh.
#pragma once

#include "scenes/formats/mesh/reader/assimp.h"

typedef struct gltf_file gltf_file;

// Adds the reader's inputs and materials.
gltf_file *gltf_prepare(mesh_reader *reader);

// Calls `place` with each copy of a mesh: the node that holds its parts, and its transform.
typedef void gltf_visitor(void *context, const struct aiNode *node, const pt_transform *placement);
void gltf_place_meshes(gltf_file *file, const struct aiScene *imported, gltf_visitor *place,
                       void *context);
