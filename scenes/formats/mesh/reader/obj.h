// Rewrites an OBJ file and its MTL files in the one spelling that every version of Assimp reads
// right. Assimp skips lines that it does not expect, which would shift every later index.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

// Adds the reader's inputs and materials. Returns the offset to add to Assimp's positions: a model
// far from the origin is moved there first, because Assimp's floats would blur it.
pt_vec3 obj_prepare(mesh_reader *reader);
