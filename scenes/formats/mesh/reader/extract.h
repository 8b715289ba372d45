// In the reader process: has Assimp import the file, and sends what it holds as records.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

void extract_model(mesh_reader *reader);
