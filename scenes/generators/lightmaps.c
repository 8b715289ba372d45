// The grid of halls is built twice: once to paint a patch of light for each polygon, and once, when
// the atlas is whole, to add the polygons.
#include "scenes/base/failure.h"
#include "scenes/builder/light_atlas.h"
#include "scenes/generators/hall_grid.h"

#include <stdlib.h>

enum { LUXELS_PER_METRE = 4, LAMPS_PER_HALL = 2, LAMP_RANGE = 8 };

typedef struct hall_lighting {
    pt_vec3 lamps[LAMPS_PER_HALL], colors[LAMPS_PER_HALL];
    box pillars[HALL_PILLARS];
} hall_lighting;

typedef struct bakery {
    const hall_grid *halls;
    hall_lighting *lightings; // One for each hall.
    light_atlas atlas;
    uint32_t next_patch;
    pt_light_map current;
} bakery;

// Pillars stand from floor to ceiling, so this is a test in the plane.
static bool pillar_blocks(box pillar, pt_vec3 from, pt_vec3 to) {
    const pt_vec3 low = vec3_min(from, to), high = vec3_max(from, to), ray = vec3_sub(to, from);
    if (high.x <= pillar.low.x || low.x >= pillar.high.x) return false;
    if (high.y <= pillar.low.y || low.y >= pillar.high.y) return false;
    const pt_vec3 middle = vec3_sub(vec3_lerp(pillar.low, pillar.high, 0.5), from);
    const double half_width = (pillar.high.x - pillar.low.x) / 2;
    return fabs(vec3_cross(ray, middle).z) < half_width * (fabs(ray.x) + fabs(ray.y));
}

static hall_lighting lighting_of(const hall_grid *halls, uint32_t hall) {
    static const pt_vec3 colors[] = {
        {1, 0.8, 0.5}, {1, 0.95, 0.85}, {0.5, 0.7, 1}, {1, 0.55, 0.35}};
    const pt_vec3 centre = hall_grid_centre(halls, hall);
    random_source random = site_random(halls->place, TOPIC_LAYOUT, hall);
    hall_lighting made;
    for (int i = 0; i < LAMPS_PER_HALL; i++) {
        made.lamps[i] = centre;
        made.lamps[i].x += random_between(&random, 0.5, 3) * (i ? 1 : -1);
        made.lamps[i].y += random_between(&random, -3, 3);
        made.lamps[i].z = random_between(&random, 1.5, 3);
        made.colors[i] = colors[random_below(&random, sizeof colors / sizeof *colors)];
    }
    for (uint32_t i = 0; i < HALL_PILLARS; i++) made.pillars[i] = hall_pillar(centre, i);
    return made;
}

static pt_vec3 light_from_hall(const hall_lighting *hall, pt_vec3 point, pt_vec3 normal) {
    pt_vec3 sum = {0};
    for (int i = 0; i < LAMPS_PER_HALL; i++) {
        const pt_vec3 lamp = hall->lamps[i], to_lamp = vec3_sub(lamp, point);
        if (vec3_dot(to_lamp, to_lamp) >= LAMP_RANGE * LAMP_RANGE) continue;
        const double distance = vec3_distance(lamp, point), fade = 1 - distance / LAMP_RANGE;
        const double facing = vec3_dot(to_lamp, normal) / distance;
        bool lit = facing > 0;
        for (uint32_t pillar = 0; lit && pillar < HALL_PILLARS; pillar++)
            lit = !pillar_blocks(hall->pillars[pillar], point, lamp);
        if (lit)
            sum = vec3_add_scaled(sum, hall->colors[i], 1.7 * fade * fade * (0.3 + 0.7 * facing));
    }
    return sum;
}

static uint32_t luxel_at(const bakery *oven, pt_vec3 point, pt_vec3 normal) {
    const uint32_t side = oven->halls->side;
    const uint32_t x = (uint32_t)fmin(fmax(point.x / HALL_PITCH, 0), side - 2);
    const uint32_t y = (uint32_t)fmin(fmax(point.y / HALL_PITCH, 0), side - 2);
    pt_vec3 light = {0.27, 0.27, 0.3};
    for (uint32_t i = 0; i < 4; i++)
        light = vec3_add(light, light_from_hall(&oven->lightings[(y + i / 2) * side + x + i % 2],
                                                point, normal));
    light = vec3_min(vec3_scale(light, 128), (pt_vec3){255, 255, 255});
    return 0xff000000 | (uint32_t)light.x << 16 | (uint32_t)light.y << 8 | (uint32_t)light.z;
}

// Luxels lie on a rectangle's edges, so there is one more than fits between them.
static pt_size patch_size(const pt_vec3 corners[4]) {
    return (pt_size){1 + (uint32_t)ceil(vec3_distance(corners[0], corners[1]) * LUXELS_PER_METRE),
                     1 + (uint32_t)ceil(vec3_distance(corners[0], corners[3]) * LUXELS_PER_METRE)};
}

static bool paint_patch(void *context, pt_polygon *polygon) {
    enum { MAX_SIDE = 2 * HALL_HALF_WIDTH * LUXELS_PER_METRE + 1 };
    bakery *oven = context;
    if (polygon->kind != PT_WALL) return false;
    const pt_vec3 *corners = polygon->points;
    const pt_vec3 right = vec3_sub(corners[2], corners[3]), down = vec3_sub(corners[0], corners[3]);
    const pt_vec3 normal = vec3_normalize(vec3_cross(down, right));
    const pt_size size = patch_size(corners);
    uint32_t luxels[MAX_SIDE * MAX_SIDE];
    for (uint32_t y = 0; y < size.height; y++) {
        const pt_vec3 row = vec3_add_scaled(corners[3], down, y / (size.height - 1.0));
        for (uint32_t x = 0; x < size.width; x++)
            luxels[y * size.width + x] =
                luxel_at(oven, vec3_add_scaled(row, right, x / (size.width - 1.0)), normal);
    }
    if (!light_atlas_add(&oven->atlas, &(pt_texture){luxels, size.width, size.height}))
        oven->halls->place->out_of_memory = true;
    return false;
}

static bool apply_patch(void *context, pt_polygon *polygon) {
    bakery *oven = context;
    if (polygon->kind != PT_WALL) return true;
    const pt_size size = patch_size(polygon->points);
    pt_mapping to_luxels = mapping_fitted(polygon->points);
    for (int i = 0; i < 4; i++) {
        to_luxels.u[i] *= size.width - 1;
        to_luxels.v[i] *= size.height - 1;
    }
    oven->current = light_atlas_map(&oven->atlas, oven->next_patch++, &to_luxels);
    polygon->light_map = &oven->current;
    polygon->light = 1;
    return true;
}

static pt_status build(site *place, pt_error *err) {
    const hall_grid halls = hall_grid_create(place);
    const uint32_t count = halls.side * halls.side;
    bakery oven = {.halls = &halls, .lightings = calloc(count, sizeof(hall_lighting))};
    if (!oven.lightings) return fail_no_memory(err);
    for (uint32_t i = 0; i < count; i++) oven.lightings[i] = lighting_of(&halls, i);
    place->filter_context = &oven;
    place->filter = paint_patch;
    hall_grid_build(&halls);
    if (!place->out_of_memory) {
        light_atlas_finish(&oven.atlas, place->builder);
        place->filter = apply_patch;
        hall_grid_build(&halls);
        hall_grid_add_walk(&halls);
    }
    place->filter = NULL;
    place->filter_context = NULL;
    light_atlas_free(&oven.atlas);
    free(oven.lightings);
    return place->out_of_memory ? fail_no_memory(err) : PT_OK;
}

const generator lightmaps_generator = {
    "lightmaps",
    "halls under coloured lamps, with a light map on every polygon",
    {HALL_GRID_SIDE_PARAMETER(64)},
    build,
};
