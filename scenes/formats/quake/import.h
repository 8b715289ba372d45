// What the steps of an import share.
#pragma once

#include "scenes/builder/light_atlas.h"
#include "scenes/formats/quake/entities.h"
#include "scenes/geometry/polygon.h"

// Quake's vertices are floats that its compilers have also snapped, so they miss the planes of the
// tree by a little. Anything this near to an edge counts as on it.
#define QUAKE_EPSILON 0.04

typedef enum texture_role {
    ROLE_SOLID,
    ROLE_LIQUID, // Lava, slime and teleporters: drawn opaque, at full brightness.
    ROLE_SKY,
    ROLE_UNSEEN, // Water, and the textures that only guide the map compiler or the game.
} texture_role;

typedef struct texture_material {
    texture_role role;
    uint32_t material;
    double width, height;
    bool is_masked, is_added;
} texture_material;

// A face of the file, ready to be cut and drawn.
typedef struct prepared_face {
    convex_polygon shape; // Empty if the face is not drawn.
    pt_vec3 normal;
    bounding_box bounds;
    texture_role role;
    bool is_masked;
    uint32_t material;
    pt_mapping mapping;
    float mean_light;
    bool has_light_map;
    uint32_t patch;
    pt_light_map light_map;
} prepared_face;

typedef struct quake_import {
    scene_builder *builder;
    pt_error *err;
    arena storage;
    quake_file file;
    quake_entities entities;
    uint32_t palette[256];
    texture_material *materials; // By texture.
    bool has_sky, has_placeholder;
    uint32_t sky_material, placeholder_material;
    prepared_face *faces;
    uint64_t work_left; // Bounds the searches that a damaged file could make quadratic.
} quake_import;

// Takes from the work that is left, and refuses the file when there is none.
pt_status quake_spend(quake_import *import, uint64_t work);

// materials.c
pt_status quake_material_of(quake_import *import, uint32_t texture, const texture_material **out);

// faces.c
pt_status quake_prepare_faces(quake_import *import);
polygon_stencil quake_stencil(const prepared_face *face);
pt_polygon quake_polygon(const prepared_face *face, convex_polygon shape);

// cells.c
pt_status quake_add_cells(quake_import *import);

// player.c
pt_status quake_hint_tour(const quake_import *import);

// models.c
pt_status quake_add_models(quake_import *import);
