// Checks an STL file, and hands Assimp text in the one spelling that it reads.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

void stl_prepare(mesh_reader *reader);
