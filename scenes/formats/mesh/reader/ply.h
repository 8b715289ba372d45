// Checks that a PLY file holds what its header promises. Assimp makes up what is missing.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

// Adds the reader's input. Text is rewritten without the empty lines that Assimp takes for items.
void ply_prepare(mesh_reader *reader);
