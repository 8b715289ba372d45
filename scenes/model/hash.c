// Results are joined on this hash, so what goes into it and in which order must not change.
// Textures, materials and doors count by what they are and not by their index, since the order of a
// JSON object's keys means nothing.
#include "scenes/base/random.h"
#include "scenes/model/storage.h"

#include <string.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes are of little-endian words");

enum { BLOCK_WORDS = 1024 };

// Each block of words is hashed with the hash of those before it as the seed.
typedef struct hasher {
    const scene *source;
    uint64_t so_far, block[BLOCK_WORDS];
    size_t count;
} hasher;

static void start(hasher *hash, const scene *source) {
    hash->source = source;
    hash->so_far = hash->count = 0;
}

static uint64_t flush(hasher *hash) {
    hash->so_far = XXH3_64bits_withSeed(hash->block, hash->count * sizeof(uint64_t), hash->so_far);
    hash->count = 0;
    return hash->so_far;
}

static void add_word(hasher *hash, uint64_t word) {
    hash->block[hash->count++] = word;
    if (hash->count == BLOCK_WORDS) flush(hash);
}

static void add_number(hasher *hash, double number) {
    number += 0; // CPUs disagree on the sign of a zero from fmin and fmax.
    uint64_t word;
    memcpy(&word, &number, sizeof word);
    add_word(hash, word);
}

static void add_point(hasher *hash, pt_vec3 point) {
    add_number(hash, point.x);
    add_number(hash, point.y);
    add_number(hash, point.z);
}

static void add_row(hasher *hash, const double row[4]) {
    for (int i = 0; i < 4; i++) add_number(hash, row[i]);
}

static void add_mapping(hasher *hash, const pt_mapping *mapping) {
    add_row(hash, mapping->u);
    add_row(hash, mapping->v);
}

static void add_transform(hasher *hash, const pt_transform *transform) {
    for (int i = 0; i < 3; i++) add_row(hash, transform->rows[i]);
}

static void add_texture(hasher *hash, uint32_t texture) {
    add_word(hash, hash->source->storage->texture_hashes.items[texture]);
}

static void add_material(hasher *hash, uint32_t index) {
    const pt_material *material = &hash->source->desc.materials[index];
    add_word(hash, material->kind);
    if (material->kind == PT_MATERIAL_COLOR)
        add_word(hash, material->color);
    else
        add_texture(hash, material->texture);
}

// A door is known by the last face that it closes.
static uint64_t door_word(const hasher *hash, uint32_t door, bool open) {
    return (uint64_t)hash->source->storage->door_faces[door] << 1 | open;
}

static void add_polygon(hasher *hash, const pt_polygon *polygon) {
    const uint32_t flags = (polygon->one_sided ? 1 : 0) | (polygon->mapping ? 2 : 0) |
                           (polygon->light_map ? 4 : 0) | (polygon->teleport ? 8 : 0);
    add_word(hash, (uint64_t)polygon->point_count << 32 | (uint32_t)polygon->kind << 16 | flags);
    add_word(hash, polygon->target);
    if (polygon_has_material(polygon->kind)) add_material(hash, polygon->material);
    if (polygon->kind == PT_DOOR)
        add_word(hash,
                 door_word(hash, polygon->door, hash->source->desc.doors[polygon->door].open));
    add_number(hash, polygon->light);
    for (uint32_t i = 0; i < polygon->point_count; i++) add_point(hash, polygon->points[i]);
    if (polygon->mapping) add_mapping(hash, polygon->mapping);
    if (polygon->teleport) add_transform(hash, polygon->teleport);
    if (polygon->light_map) {
        add_texture(hash, polygon->light_map->texture);
        add_mapping(hash, &polygon->light_map->mapping);
    }
}

static void add_polygons(hasher *hash, pt_range run) {
    add_word(hash, run.count);
    for (uint32_t i = 0; i < run.count; i++)
        add_polygon(hash, &hash->source->desc.polygons[run.first + i]);
}

static void add_sprite(hasher *hash, const pt_sprite *sprite) {
    add_point(hash, sprite->position);
    add_point(hash, (pt_vec3){sprite->width, sprite->height, sprite->light});
    add_material(hash, sprite->material);
}

static void add_frame(hasher *hash, const scene_frame *frame) {
    const pt_camera *camera = &frame->camera;
    add_point(hash, camera->position);
    add_row(hash, (double[]){camera->yaw, camera->pitch, camera->roll, camera->fov});
    uint64_t doors = 0, objects = 0; // Sums, which take no notice of order.
    for (uint32_t i = 0; i < frame->door_count; i++)
        doors += random_mix(1 + door_word(hash, frame->doors[i].door, frame->doors[i].open));
    for (uint32_t i = 0; i < frame->object_count; i++) {
        hasher own;
        start(&own, hash->source);
        add_word(&own, frame->objects[i].object);
        add_transform(&own, &frame->objects[i].placement);
        objects += flush(&own);
    }
    add_word(hash, doors);
    add_word(hash, objects);
}

uint64_t texture_hash(const pt_texture *texture) {
    const size_t size = (size_t)texture->width * texture->height * sizeof(uint32_t);
    return XXH3_64bits_withSeed(texture->texels, size, texture->width);
}

uint64_t scene_hash(const scene *source) {
    const pt_world_desc *desc = &source->desc;
    hasher hash;
    start(&hash, source);
    add_word(&hash, (uint64_t)desc->cell_count << 32 | desc->object_count);
    add_word(&hash, (uint64_t)desc->sprite_count << 32 | source->frame_count);
    for (uint32_t i = 0; i < desc->cell_count; i++) {
        add_polygons(&hash, desc->cells[i].faces);
        add_polygons(&hash, desc->cells[i].details);
    }
    for (uint32_t i = 0; i < desc->object_count; i++) {
        add_transform(&hash, &desc->objects[i].placement);
        add_polygons(&hash, desc->objects[i].polygons);
    }
    for (uint32_t i = 0; i < desc->sprite_count; i++) add_sprite(&hash, &desc->sprites[i]);
    for (uint32_t i = 0; i < source->frame_count; i++) add_frame(&hash, &source->frames[i]);
    if (desc->no_detail_bias) add_word(&hash, 1);
    return flush(&hash);
}
