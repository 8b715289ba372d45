#include "engine/world/shared_surfaces.h"

#include <string.h>

// Walls with the same key get the same colour at every point.
typedef struct surface_key {
    double plane[4];
    pt_mapping mapping, light_mapping;
    double material, light, light_map;
} surface_key;

static surface_key key_of(const pt_build *build, uint32_t face, pt_vec3 normal, pt_vec3 anchor) {
    const pt_polygon *wall = &build->desc->polygons[build->world->faces[face].id];
    normal = add(normal, (pt_vec3){0}); // Makes -0 into 0.
    return (surface_key){
        .plane = {normal.x, normal.y, normal.z, dot(normal, anchor) + 0},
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

uint32_t pt_find_shared_surface(const pt_build *build, pt_surface_table *table, uint32_t face,
                                const pt_polygon_shape *shape) {
    const key_words key = words_of(key_of(build, face, shape->normal, shape->points[0]));
    const uint64_t hash = hash_of(&key);
    const struct pt_surface_slot own = {(uint32_t)(hash >> 32) | 1, face};
    struct pt_surface_slot *slot = &table->slots[hash % PT_SURFACE_SLOTS];
    if (slot->hash == own.hash) {
        const pt_surface *earlier = pt_surface_of(build->world, slot->face);
        const key_words other =
            words_of(key_of(build, slot->face, earlier->normal, earlier->anchor));
        if (memcmp(&key, &other, sizeof key) == 0) return build->world->faces[slot->face].surface;
    }
    *slot = own;
    return 0;
}
