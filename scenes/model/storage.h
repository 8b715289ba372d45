// What a scene owns. Private to the builder, which fills it, and to the scene.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/base/array.h"
#include "scenes/model/scene.h"

struct scene_storage {
    ARRAY(pt_cell) cells;
    ARRAY(pt_polygon) polygons;
    ARRAY(pt_material) materials;
    ARRAY(pt_texture) textures;
    ARRAY(uint64_t) texture_hashes; // Of each texture's size and texels.
    ARRAY(pt_door) doors;
    ARRAY(pt_object) objects;
    ARRAY(pt_sprite) sprites;
    ARRAY(scene_frame) frames;
    ARRAY(const char *) warnings, left_out;
    bool no_detail_bias;
    arena bulk;  // The texels, and what the polygons point to.
    arena parts; // Whatever else the items above point to.

    // A soup's `polygons` are what the cut has made and then the details as read. Past its count,
    // the array goes on with the polygons that became walls, and with the faces of `uncut_cell`.
    scene_soup soup;
    pt_cell uncut_cell;

    uint32_t *door_faces;     // For each door, its last face plus one; 0 if it has none.
    pt_transform *placements; // For each object, where the world has it now.
    pt_transform *wanted_placements;
};

void scene_storage_free(scene_storage *storage); // Leaves it empty.

// Compiles the world of a storage whose polygons are in their runs. Empties `storage`.
pt_status scene_create(scene_storage *storage, const char *name, scene **out, pt_error *err);
