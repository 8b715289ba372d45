// The materials and the loose polygons of random worlds.
#include "tests/pictures/random_parts.h"

#include "scenes/vector.h"
#include "tests/pictures/rooms.h"

enum { MAX_SIDE = 64, SKY_SIDE = 8 };
// Materials, in the order in which they are added. Texture i belongs to material i.
enum { TEXTURED = 4, MASKED = TEXTURED + 2, SKY = MASKED, COLORED = SKY + 3 };

bool chance(draft *world, uint32_t percent) { return random_below(&world->rng, 100) < percent; }

pt_vec3 random_point(draft *world, double radius) {
    double parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = random_between(&world->rng, -radius, radius);
        if (world->snapped) parts[i] = round(parts[i] * 2) / 2;
    }
    return (pt_vec3){parts[0], parts[1], parts[2]};
}

pt_vec3 random_direction(draft *world) {
    static const pt_vec3 AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return world->snapped ? AXES[random_below(&world->rng, 3)]
                          : vec3_normalize(random_point(world, 1));
}

pt_transform random_rotation(draft *world) {
    const double degrees = random_between(&world->rng, 0, 360);
    return transform_rotation(random_direction(world),
                              world->snapped ? 90 * round(degrees / 90) : degrees);
}

// Noise has the most contrast, so a wrong texel or level cannot pass.
static uint32_t add_noise(draft *world, uint32_t width, uint32_t height) {
    uint32_t texels[MAX_SIDE * MAX_SIDE];
    const bool grey = (width + height) % 3 == 0; // Grey light maps have a path of their own.
    for (uint32_t i = 0; i < width * height; i++) {
        const uint32_t noise = (uint32_t)random_next(&world->rng);
        texels[i] = grey ? (noise & 0xff000000) | (noise & 0xff) * 0x010101 : noise;
    }
    return scene_add_texture(world->builder, &(pt_texture){texels, width, height});
}

static uint32_t random_side(draft *world) {
    return chance(world, 50) ? 1U << random_below(&world->rng, 7)
                             : 1 + random_below(&world->rng, MAX_SIDE);
}

void add_random_materials(draft *world) {
    for (uint32_t i = 0; i < COLORED; i++) {
        pt_material material = {.color = (uint32_t)random_next(&world->rng) | 0xff000000};
        if (i < MASKED) {
            const uint32_t width = random_side(world);
            material.kind = i < TEXTURED ? PT_MATERIAL_TEXTURE : PT_MATERIAL_MASKED;
            material.texture = add_noise(world, width, random_side(world));
        } else if (i == SKY) {
            material.kind = PT_MATERIAL_SKY;
            material.texture = add_noise(world, 6 * SKY_SIDE, SKY_SIDE);
        }
        scene_add_material(world->builder, &material);
    }
}

static pt_mapping random_mapping(draft *world, const pt_transform *placement) {
    const double density = 1.0 / (1U << random_below(&world->rng, 8));
    pt_transform rows = {0};
    for (int i = 0; i < 2; i++) {
        const pt_vec3 gradient = vec3_scale(random_point(world, 2), density);
        rows.rows[i][0] = gradient.x;
        rows.rows[i][1] = gradient.y;
        rows.rows[i][2] = gradient.z;
        rows.rows[i][3] = random_point(world, 100).x;
    }
    const pt_transform to_draft = transform_inverse(placement);
    rows = transform_compose(&rows, &to_draft);
    pt_mapping mapping;
    for (int i = 0; i < 4; i++) {
        mapping.u[i] = rows.rows[0][i];
        mapping.v[i] = rows.rows[1][i];
    }
    return mapping;
}

static float random_light(draft *world) {
    return chance(world, 50) ? 1 : (float)random_unit(&world->rng);
}

static uint32_t random_material(draft *world, bool may_be_sky) {
    for (;;) {
        const uint32_t material = random_below(&world->rng, COLORED);
        if (material != SKY || may_be_sky) return material;
    }
}

static pt_vec3 placed(const draft *world, const pt_transform *placement, pt_vec3 point) {
    const pt_vec3 exact = transform_point(placement, point);
    return world->rounded ? rounded_to_six_digits(exact) : exact;
}

static void style_polygon(draft *world, const shape *polygon, const pt_transform *placement,
                          uint32_t material, styled_polygon *out) {
    const bool reversed = chance(world, 50);
    for (uint32_t i = 0; i < polygon->count; i++)
        out->placed.points[reversed ? polygon->count - 1 - i : i] =
            placed(world, placement, polygon->points[i]);
    out->mapping = random_mapping(world, placement);
    out->light_map.mapping = random_mapping(world, placement);
    out->light_map.texture = random_below(&world->rng, MASKED);
    out->polygon = (pt_polygon){
        .points = out->placed.points, .point_count = polygon->count, .material = material};
    out->polygon.light = random_light(world);
    if (chance(world, 80)) out->polygon.mapping = &out->mapping;
    if (world->features && chance(world, 20)) out->polygon.light_map = &out->light_map;
}

void style_face(draft *world, const shape *polygon, pt_polygon_kind kind, styled_polygon *out) {
    const uint32_t material = kind == PT_GRATE
                                  ? TEXTURED + random_below(&world->rng, MASKED - TEXTURED)
                                  : random_material(world, world->features);
    style_polygon(world, polygon, &world->placement, material, out);
    out->polygon.kind = kind;
}

// A triangle or a parallelogram, of any size up to that of a cell.
static shape random_patch(draft *world, pt_vec3 middle) {
    const double radius = random_between(&world->rng, 0.3, 2);
    const pt_vec3 first = random_point(world, radius), second = random_point(world, radius);
    return (shape){3 + random_below(&world->rng, 2),
                   {vec3_add(middle, first), vec3_add(middle, second), vec3_sub(middle, first),
                    vec3_sub(middle, second)}};
}

static void style_detail(draft *world, const shape *polygon, const pt_transform *placement,
                         styled_polygon *out) {
    style_polygon(world, polygon, placement, random_material(world, false), out);
    out->polygon.one_sided = chance(world, 30);
}

static void add_object(draft *world, pt_vec3 inside) {
    pt_transform local = random_rotation(world);
    const double stretch = chance(world, 50) ? 1 : -1.5; // Also turns it inside out.
    for (int i = 0; i < 3; i++) local.rows[i][0] *= stretch;
    const pt_transform shift = transform_translation(inside), unplaced = transform_identity();
    local = transform_compose(&shift, &local);
    const pt_transform placement = transform_compose(&world->placement, &local);
    const uint32_t object = scene_add_object(world->builder, NULL, &placement);
    for (uint32_t left = 1 + random_below(&world->rng, 5); left > 0; left--) {
        const shape patch = random_patch(world, random_point(world, 1));
        styled_polygon part;
        style_detail(world, &patch, &unplaced, &part);
        scene_add_object_polygon(world->builder, object, &part.polygon);
    }
}

static void add_sprite(draft *world, pt_vec3 inside) {
    pt_sprite sprite = {.position = transform_point(&world->placement, inside)};
    sprite.width = world->scale * random_between(&world->rng, 0.1, 3);
    sprite.height = world->scale * random_between(&world->rng, 0.1, 3);
    sprite.material = random_material(world, false);
    sprite.light = random_light(world);
    scene_add_sprite(world->builder, &sprite);
}

void add_random_clutter(draft *world, uint32_t cell, pt_vec3 inside, const shape *face) {
    styled_polygon detail;
    while (chance(world, 50)) {
        const shape patch = random_patch(world, inside);
        style_detail(world, &patch, &world->placement, &detail);
        scene_add_detail(world->builder, cell, &detail.polygon);
    }
    if (chance(world, 30)) { // A decal, in the very plane of a face.
        shape decal = *face;
        const pt_vec3 middle = polygon_mean_point(face->points, face->count);
        for (uint32_t i = 0; i < decal.count; i++)
            decal.points[i] = vec3_lerp(decal.points[i], middle, 0.5);
        style_detail(world, &decal, &world->placement, &detail);
        scene_add_detail(world->builder, cell, &detail.polygon);
    }
    if (chance(world, 25)) add_sprite(world, inside);
    if (chance(world, 20)) add_object(world, inside);
}
