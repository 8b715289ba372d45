// The records of a BSP file, decoded and checked against each other.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/geometry/bsp.h"

#include <endian.h>
#include <string.h>

enum {
    QUAKE_MAX_FILE_SIZE = 1 << 30,
    QUAKE_MAX_COORDINATE = 1 << 20,
    QUAKE_MAX_FACE_POINTS = 256,
    QUAKE_STYLES_PER_FACE = 4,
    QUAKE_NO_STYLE = 255,
};

static inline uint32_t quake_u32(const uint8_t *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

typedef struct quake_bytes {
    const uint8_t *bytes;
    size_t size;
} quake_bytes;

typedef struct quake_texture {
    char name[17];
    uint32_t width, height;
    const uint8_t *indices; // Into the palette. NULL if the file does not hold the picture.
} quake_texture;

typedef struct quake_texinfo {
    pt_mapping to_texels;
    uint32_t texture;
    bool is_unlit; // Sky and liquids have no light map.
} quake_texinfo;

typedef struct quake_face {
    pt_range corners; // Of quake_file.corners.
    uint32_t plane, texinfo;
    bsp_side side; // From which it is seen.
    uint8_t styles[QUAKE_STYLES_PER_FACE];
    int32_t light_offset; // Negative if no light falls on it.
} quake_face;

typedef enum quake_contents {
    QUAKE_AIR,
    QUAKE_WATER,
    QUAKE_HARMFUL, // Slime or lava.
    QUAKE_FENCE,   // Solid, but it can be seen into.
    QUAKE_SOLID,
    QUAKE_SKY,
} quake_contents;

static inline bool quake_is_see_through(quake_contents contents) {
    return contents != QUAKE_SOLID && contents != QUAKE_SKY;
}

enum { QUAKE_HULL_SOLID = -2 }; // As the child of a clip node.

// The first model is the world; the others are its doors, lifts and the like.
typedef struct quake_model {
    pt_vec3 low, high;
    bsp_child root;
    bsp_child player_hull; // Its root among the clip nodes.
    pt_range faces;
} quake_model;

// Every index is in range, except those that name nodes or clip nodes.
typedef struct quake_file {
    quake_bytes entities, lighting; // These and the textures point into the caller's bytes.
    bsp_plane *planes;
    pt_vec3 *corners;
    quake_texture *textures;
    quake_texinfo *texinfos;
    quake_face *faces;
    bsp_node *nodes, *clip_nodes;
    pt_range *node_faces; // Those on each node's plane.
    quake_contents *leaves;
    quake_model *models;
    uint32_t plane_count, corner_count, texture_count, texinfo_count;
    uint32_t face_count, node_count, clip_node_count, leaf_count, model_count;
} quake_file;

// The arrays are allocated from `storage`.
pt_status quake_decode(quake_bytes source, arena *storage, quake_file *out, pt_error *err);
