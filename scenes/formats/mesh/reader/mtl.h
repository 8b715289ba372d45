// The MTL half of obj.h.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

typedef struct mtl_library {
    FILE *text;           // All MTL files as one, for Assimp.
    name_map materials;   // From names to indices of reader->materials.
    name_map files_added; // By path.
    bool lacks_file;
} mtl_library;

// `names` is the rest of a `mtllib` line.
void mtl_add_files(mesh_reader *reader, mtl_library *library, char *names);

// The index of a material in reader->materials. One that no file defines is added as a placeholder.
uint32_t mtl_find_material(mesh_reader *reader, mtl_library *library, const char *name);
