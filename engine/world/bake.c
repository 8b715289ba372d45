#include "engine/world/bake.h"

#include "engine/base/error.h"
#include <string.h>

const pt_sky_side pt_sky_sides[PT_SKY_SIDES] = {
    {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},  {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}},
};

// Of the pack that starts with shape number `first`.
static uint32_t faces_from(uint32_t first, uint32_t count) {
    return count - first < PT_PACK_SIZE ? count - first : PT_PACK_SIZE;
}

static uint32_t corners_needed(const pt_polygon_shape *shapes, uint32_t count) {
    uint32_t corners = PT_MIN_CORNERS;
    for (uint32_t i = 0; i < count; i++)
        if (shapes[i].count > corners) corners = shapes[i].count;
    return corners;
}

static void set_vector(pt_pack *pack, size_t first_row, uint32_t lane, pt_vec3 value) {
    for (int axis = 0; axis < 3; axis++)
        pack->rows[first_row + (size_t)axis * pack->face_count + lane] = part(value, axis);
}

static void bake_lane(pt_pack *pack, uint32_t lane, const pt_polygon_shape *shape) {
    set_vector(pack, 0, lane, shape->normal);
    for (uint32_t i = 0; i < pack->corner_count; i++)
        set_vector(pack, pt_corner_rows(pack, i), lane, shape->points[i < shape->count ? i : 0]);
}

static size_t bytes_for_packs(const pt_polygon_shape *shapes, uint32_t count) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < count; i += PT_PACK_SIZE) {
        const uint32_t faces = faces_from(i, count);
        bytes += pt_pack_bytes(faces, corners_needed(shapes + i, faces));
    }
    return bytes;
}

pt_pack *pt_bake_packs(pt_arena *memory, const pt_polygon_shape *shapes, uint32_t count) {
    const size_t bytes = bytes_for_packs(shapes, count);
    pt_pack *packs = pt_arena_take(memory, bytes), *pack = packs;
    if (!packs) return NULL;
    memset(packs, 0, bytes);
    for (uint32_t i = 0; i < count; i += PT_PACK_SIZE) {
        if (i > 0) pack = pt_next_pack(pack);
        pack->face_count = faces_from(i, count);
        pack->corner_count = corners_needed(shapes + i, pack->face_count);
        for (uint32_t lane = 0; lane < pack->face_count; lane++)
            bake_lane(pack, lane, &shapes[i + lane]);
    }
    return packs;
}

static uint32_t lit(uint32_t color, float light) {
    uint32_t result = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (uint32_t)((float)(color >> shift & 0xff) * light) << shift;
    return result;
}

static void bake_texture(pt_world *world, uint32_t index) {
    pt_surface *surface = &world->surfaces[index];
    const pt_mipmap *texture = &world->textures[surface->texture];
    surface->color = lit(texture->average, world->texture_uses[index].light);
    // A sky of one colour, such as a mesh's background, needs no texture.
    if (surface->is_infinitely_far)
        surface->kind = texture->uniform ? PT_MATERIAL_COLOR : PT_MATERIAL_SKY;
}

pt_status pt_world_set_texels(pt_world *world, uint32_t texture, const pt_texture *image,
                              pt_error *err) {
    if (texture >= world->texture_count)
        return PT_REFUSE(err, "there is no texture %u; the world has %u", texture,
                         world->texture_count);
    pt_mipmap *map = &world->textures[texture];
    if (!image->texels) return PT_REFUSE(err, "texture %u: the new image has no texels", texture);
    if (image->width != (uint32_t)map->width || image->height != (uint32_t)map->height)
        return PT_REFUSE(err, "texture %u is %dx%d, but the new image is %ux%u", texture,
                         map->width, map->height, image->width, image->height);
    pt_mipmap_fill(map, image->texels);
    for (uint32_t use = world->first_uses[texture]; use; use = world->texture_uses[use - 1].next)
        bake_texture(world, use - 1);
    return PT_OK;
}

void pt_bake_material(pt_world *world, const pt_world_desc *desc, const pt_polygon *polygon,
                      pt_surface *surface) {
    const pt_material *material = &desc->materials[polygon->material];
    const bool plain = material->kind == PT_MATERIAL_COLOR, sky = material->kind == PT_MATERIAL_SKY;
    const float light = sky ? 1 : polygon->light;
    surface->kind = (uint8_t)material->kind;
    surface->is_infinitely_far = sky;
    surface->texture = plain ? 0 : material->texture;
    surface->light = (uint16_t)(light * PT_FULL_LIGHT + 0.5);
    if (plain) {
        surface->color = lit(material->color, light);
    } else {
        const uint32_t index = (uint32_t)(surface - world->surfaces);
        world->texture_uses[index] = (pt_texture_use){world->first_uses[material->texture], light};
        world->first_uses[material->texture] = index + 1;
        bake_texture(world, index);
    }
    surface->lighting = 0;
    if (polygon->light_map && !sky) {
        surface->lighting = ++world->lighting_count;
        world->lightings[surface->lighting].map = &world->textures[polygon->light_map->texture];
    }
}

pt_mapping pt_default_mapping(pt_vec3 normal) {
    static const pt_mapping along[3] = {{{0, 1, 0, 0}, {0, 0, -1, 0}},
                                        {{1, 0, 0, 0}, {0, 0, -1, 0}},
                                        {{1, 0, 0, 0}, {0, -1, 0, 0}}};
    return along[main_axis(normal)];
}

// Only the gradient within the plane matters. The rest would cost precision far from the plane.
static pt_coordinate coordinate_on(const pt_surface *surface, const double row[4]) {
    const pt_vec3 gradient = linear_part(row);
    return (pt_coordinate){mul_add(gradient, surface->normal, -dot(gradient, surface->normal)),
                           dot(gradient, surface->anchor) + row[3]};
}

static pt_texturing texturing_on(const pt_surface *surface, const pt_mapping *mapping) {
    return (pt_texturing){coordinate_on(surface, mapping->u), coordinate_on(surface, mapping->v)};
}

void pt_bake_placement(pt_world *world, const pt_polygon *polygon, const pt_polygon_shape *shape,
                       pt_surface *surface) {
    surface->normal = shape->normal;
    surface->anchor = shape->points[0];
    const pt_mapping mapping =
        polygon->mapping ? *polygon->mapping : pt_default_mapping(shape->normal);
    surface->texturing = texturing_on(surface, &mapping);
    if (surface->lighting)
        world->lightings[surface->lighting].texturing =
            texturing_on(surface, &polygon->light_map->mapping);
}

// The rectangle at `corner` with these sides, counter-clockwise about down x across.
static pt_detail_part rectangle_at(pt_vec3 corner, pt_vec3 across, pt_vec3 down) {
    return (pt_detail_part){
        {corner, add(corner, down), add(add(corner, down), across), add(corner, across)}, 4};
}

pt_detail_part pt_bake_sprite(const pt_sprite *sprite, pt_vec3 right, pt_surface *surface) {
    const pt_vec3 down = {0, 0, -1};
    surface->normal = cross(down, right);
    surface->anchor =
        mul_add(mul_add(sprite->position, right, -sprite->width / 2), down, -sprite->height);
    surface->texturing = (pt_texturing){{scaled(right, 1 / sprite->width), 0},
                                        {scaled(down, 1 / sprite->height), 0}};
    return rectangle_at(surface->anchor, scaled(right, sprite->width),
                        scaled(down, sprite->height));
}

pt_bounds pt_sprite_bounds(const pt_sprite *sprite) {
    const double radius = sprite->width / 2;
    return (pt_bounds){sub(sprite->position, (pt_vec3){radius, radius, 0}),
                       add(sprite->position, (pt_vec3){radius, radius, sprite->height})};
}

pt_pack *pt_bake_sky_cube(pt_arena *memory) {
    pt_detail_part parts[PT_SKY_PIECES];
    pt_polygon_shape shapes[PT_SKY_PIECES];
    for (uint32_t i = 0; i < 4; i++) {
        const pt_sky_side *side = &pt_sky_sides[i];
        const pt_vec3 left = sub(side->forward, side->right),
                      right = add(side->forward, side->right);
        const pt_vec3 down = side->down, up = scaled(down, -1);
        parts[i] = rectangle_at(add(left, up), scaled(side->right, 2), scaled(down, 2));
        parts[4 + i] = (pt_detail_part){{add(left, up), add(right, up), up}, 3};
        parts[8 + i] = (pt_detail_part){{add(right, down), add(left, down), down}, 3};
    }
    for (int i = 0; i < PT_SKY_PIECES; i++) {
        const pt_vec3 inward = scaled(pt_sky_sides[pt_side_of_sky_piece(i)].forward, -1);
        shapes[i] = (pt_polygon_shape){
            .points = parts[i].points, .count = parts[i].count, .normal = inward};
    }
    return pt_bake_packs(memory, shapes, PT_SKY_PIECES);
}
