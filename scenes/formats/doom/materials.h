// Adds a WAD's images to a scene as they are first needed.
#pragma once

#include "scenes/formats/doom/resources.h"

typedef struct doom_material {
    uint32_t index;       // In the scene.
    double width, height; // In units of the map.
    map_point scale;      // As in `picture`.
    bool pans_in_world_units;
    double top_offset;
} doom_material;

typedef struct material_slot material_slot;

// The first failure sticks in `status`; what is returned after it is harmless.
typedef struct material_store {
    resource_index *resources;
    scene_builder *builder;
    wad_name map_name;
    wad_lumps map;
    material_slot *slots; // By resource, then the placeholder and the sky.
    ARRAY(wad_name) unknown;
    pt_status status;
    pt_error *err;
} material_store;

material_store materials_create(resource_index *resources, wad_name map_name, wad_lumps map,
                                scene_builder *builder, pt_error *err);

// Warns about the unknown names, frees the store and returns its status.
pt_status materials_finish(material_store *store);

// For a wall or a flat. An unknown name gives the placeholder.
doom_material materials_solid(material_store *store, resource_kind kind, wad_name name);

// For a middle texture or a sprite. False if the name is unknown.
bool materials_masked(material_store *store, resource_kind kind, wad_name name, doom_material *out);

uint32_t materials_sky(material_store *store);

// A light level of the game as a polygon's light.
static inline float materials_light(double level) {
    return (float)(level < 0 ? 0 : level > 255 ? 1 : level / 255);
}
