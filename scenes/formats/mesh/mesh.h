// Reads OBJ, glTF, COLLADA, FBX, PLY and STL files as a polygon soup. See docs/meshes.md.
//
// Prints nothing, and any number of threads may call it at once.
#pragma once

#include "scenes/builder/builder.h"

enum {
    MESH_MAX_TRIANGLES = 1 << 24,  // Every copy of an instanced mesh counts.
    MESH_MAX_FILE_BYTES = 1 << 30, // Of each file.
};

#define MESH_MAX_COORDINATE 1e10 // Leaves room for the box of background.

typedef enum mesh_format {
    MESH_NO_FORMAT,
    MESH_OBJ,
    MESH_GLTF, // GLB too.
    MESH_COLLADA,
    MESH_FBX,
    MESH_PLY,
    MESH_STL,
} mesh_format;

mesh_format mesh_format_of(const char *path); // By its extension.

typedef enum mesh_up { MESH_UP_AS_FILE, MESH_UP_X, MESH_UP_Y, MESH_UP_Z } mesh_up;
typedef enum mesh_sides { MESH_SIDES_AS_MATERIAL, MESH_ONE_SIDE, MESH_TWO_SIDES } mesh_sides;

// Zeroed, these are the defaults.
typedef struct mesh_options {
    uint32_t max_cells; // 0: as many as pay.
    mesh_up up;
    mesh_sides sides;
    bool is_unlit;
    const char *root; // A folder, besides its own, in which the mesh may name files.
} mesh_options;

// Fills an empty builder. Messages start with the path.
pt_status mesh_load(const char *path, const mesh_options *options, partition_progress progress,
                    scene_builder *builder, pt_error *err);
