// Finds the walls that are parts of one surface, such as a floor that runs through many cells.
#include "engine/world/build.h"

#include <stdlib.h>
#include <string.h>

// Walls with the same key get the same colour at every point.
typedef struct surface_key {
    double plane[4];
    pt_mapping mapping, light_mapping;
    double material, light, light_map;
} surface_key;

static surface_key key_of(const pt_build *build, uint32_t face) {
    const pt_surface *surface = &build->world->surfaces[face];
    const pt_polygon *wall = &build->desc->polygons[build->world->faces[face].id];
    const pt_vec3 normal = add(surface->normal, (pt_vec3){0}); // Makes -0 into 0.
    return (surface_key){
        .plane = {normal.x, normal.y, normal.z, dot(normal, surface->anchor) + 0},
        .mapping = wall->mapping ? *wall->mapping : (pt_mapping){{NAN}, {0}},
        .light_mapping = wall->light_map ? wall->light_map->mapping : (pt_mapping){{0}, {0}},
        .material = wall->material,
        .light = wall->light,
        .light_map = wall->light_map ? wall->light_map->texture : -1.0,
    };
}

typedef struct key_words {
    uint64_t words[sizeof(surface_key) / sizeof(uint64_t)];
} key_words;

static key_words words_of(surface_key key) {
    key_words result;
    memcpy(result.words, &key, sizeof key);
    return result;
}

static uint64_t hash_of(const key_words *key) {
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof key->words / sizeof key->words[0]; i++)
        hash = ((hash << 23 | hash >> 41) + key->words[i]) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

// A miss only costs a chance to merge, so a slot simply keeps the latest key that hashed to it.
pt_status pt_merge_surfaces(pt_build *build) {
    enum { SLOTS = 1 << 16 };
    pt_world *world = build->world;
    struct slot {
        uint32_t hash, face;
    } *latest = calloc(SLOTS, sizeof *latest);
    if (!latest) return PT_OUT_OF_MEMORY(build->err);
    for (uint32_t face = 0; face < world->face_count; face++) {
        world->faces[face].merged_surface = face;
        if (build->desc->polygons[world->faces[face].id].kind != PT_WALL) continue;
        const key_words key = words_of(key_of(build, face));
        const uint64_t hash = hash_of(&key);
        const struct slot own = {(uint32_t)(hash >> 32) | 1, face};
        struct slot *slot = &latest[hash % SLOTS];
        const key_words other = slot->hash == own.hash ? words_of(key_of(build, slot->face)) : key;
        if (slot->hash == own.hash && memcmp(&key, &other, sizeof key) == 0)
            world->faces[face].merged_surface = slot->face;
        else
            *slot = own;
    }
    free(latest);
    return PT_OK;
}
