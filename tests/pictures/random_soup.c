#include "tests/pictures/random_soup.h"

#include "scenes/vector.h"
#include "tests/pictures/canvas.h"

#include <inttypes.h>
#include <stdio.h>

enum { TEXTURE_SIDE = 8, LATTICE = 12 };

soup_placement soup_unmoved(void) { return (soup_placement){.turn = transform_identity()}; }

pt_vec3 soup_place(const soup_placement *placement, pt_vec3 point) {
    point = transform_point(&placement->turn, point);
    // Through memory, since gcc 12 drops such a round trip when it vectorizes.
    const volatile float rounded[3] = {(float)point.x, (float)point.y, (float)point.z};
    if (placement->rounds) point = (pt_vec3){rounded[0], rounded[1], rounded[2]};
    return vec3_add(point, placement->shift);
}

soup_maker soup_start(soup_placement placement) {
    scene_builder *builder = scene_builder_create();
    uint32_t texels[TEXTURE_SIDE * TEXTURE_SIDE];
    for (uint32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++)
        texels[i] = (i % 4 < 2 ? 0xff000000 : 0) | (uint32_t)(random_mix(i + 1) & 0xffffff);
    const uint32_t texture =
        scene_add_texture(builder, &(pt_texture){texels, TEXTURE_SIDE, TEXTURE_SIDE});
    scene_add_material(builder, &(pt_material){.color = 0xc03020});
    scene_add_material(builder, &(pt_material){.color = 0x909090});
    scene_add_material(builder, &(pt_material){.kind = PT_MATERIAL_TEXTURE, .texture = texture});
    scene_add_material(builder, &(pt_material){.kind = PT_MATERIAL_MASKED, .texture = texture});
    return (soup_maker){builder, placement, SOUP_GREY, false, 1};
}

static void map_along(const soup_placement *placement, pt_vec3 corner, pt_vec3 edge,
                      double row[4]) {
    const pt_vec3 unit = transform_direction(&placement->turn, vec3_normalize(edge));
    const pt_vec3 gradient =
        vec3_scale(unit, vec3_length(unit) > 0 ? 0.7 / vec3_dot(unit, unit) : 0);
    row[0] = gradient.x;
    row[1] = gradient.y;
    row[2] = gradient.z;
    row[3] = 0.03 - vec3_dot(gradient, soup_place(placement, corner));
}

void soup_add_rectangle(const soup_maker *maker, pt_vec3 corner, pt_vec3 right, pt_vec3 up) {
    static const uint32_t TRIANGLES[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    pt_mapping mapping;
    map_along(&maker->placement, corner, right, mapping.u);
    map_along(&maker->placement, corner, up, mapping.v);
    const pt_vec3 normal = vec3_normalize(vec3_cross(right, up));
    const uint32_t side = maker->divisions;
    for (uint32_t i = 0; i < 2 * side * side; i++) {
        pt_vec3 points[3];
        for (int j = 0; j < 3; j++) {
            const uint32_t x = i / 2 % side + TRIANGLES[i % 2][j][0];
            const uint32_t y = i / 2 / side + TRIANGLES[i % 2][j][1];
            const pt_vec3 along = vec3_add_scaled(corner, right, (double)x / side);
            points[j] = soup_place(&maker->placement, vec3_add_scaled(along, up, (double)y / side));
        }
        scene_add_soup_polygon(
            maker->builder,
            &(pt_polygon){.points = points,
                          .point_count = 3,
                          .mapping = &mapping,
                          .material = maker->material,
                          .light = (float)(0.7 + 0.1 * fabs(normal.x) + 0.25 * fabs(normal.z)),
                          .one_sided = maker->one_sided});
    }
}

void soup_add_block(const soup_maker *maker, pt_vec3 low, pt_vec3 high) {
    const pt_vec3 edges[3] = {
        {high.x - low.x, 0, 0}, {0, high.y - low.y, 0}, {0, 0, high.z - low.z}};
    for (int axis = 0; axis < 3; axis++) {
        const pt_vec3 first = edges[(axis + 1) % 3], second = edges[(axis + 2) % 3];
        soup_add_rectangle(maker, low, second, first);
        soup_add_rectangle(maker, vec3_add(low, edges[axis]), first, second);
    }
}

static scene *finish_as(soup_maker *maker, uint32_t max_cells, const char *name) {
    const pt_camera camera = {.position = soup_place(&maker->placement, (pt_vec3){1.1, 1.3, 1.7})};
    scene_add_frame(maker->builder, &(scene_frame){.camera = camera});
    scene_limit_cells(maker->builder, max_cells);
    scene *made;
    pt_error err;
    expect_ok(scene_builder_finish(maker->builder, name, &made, &err), &err);
    scene_builder_destroy(maker->builder);
    return made;
}

scene *soup_finish(soup_maker *maker, uint32_t max_cells) {
    return finish_as(maker, max_cells, "soup");
}

static pt_vec3 random_vector(random_source *rng, double reach) {
    pt_vec3 vector;
    vector.x = random_between(rng, -reach, reach);
    vector.y = random_between(rng, -reach, reach);
    vector.z = random_between(rng, -reach, reach);
    return vector;
}

static soup_placement random_placement(random_source *rng) {
    static const double SCALES[] = {1, 1, 1000, 0.0254};
    soup_placement placement = soup_unmoved();
    const uint32_t turn = random_below(rng, 3);
    const pt_vec3 axis = turn == 2 ? vec3_normalize(random_vector(rng, 1)) : (pt_vec3){0, 0, 1};
    if (turn) placement.turn = transform_rotation(axis, random_between(rng, 0, 360));
    const double scale = SCALES[random_below(rng, 4)];
    for (int i = 0; i < 9; i++) placement.turn.rows[i / 3][i % 3] *= scale;
    placement.rounds = random_below(rng, 4);
    if (!random_below(rng, 4)) placement.shift = vec3_scale((pt_vec3){5e5, -5e6, 0}, scale);
    return placement;
}

// On a lattice, so that walls meet and overlap; now and then just beside it, so that they leak.
static double random_coordinate(random_source *rng) {
    static const double MISSES[] = {0.01, -0.01, 1e-4, -1e-6, 0.2};
    const double whole = 2 * random_below(rng, LATTICE / 2 + 1);
    return whole + (random_below(rng, 4) ? 0 : MISSES[random_below(rng, 5)]);
}

static void add_random_part(soup_maker *maker, random_source *rng) {
    double low[3], high[3];
    for (int i = 0; i < 3; i++) {
        const double a = random_coordinate(rng), b = random_coordinate(rng);
        low[i] = fmin(a, b);
        high[i] = fmax(a, b);
    }
    const uint32_t flat = random_below(rng, 3), kind = random_below(rng, 8);
    high[flat] = low[flat] + (kind < 2 ? 0.2 : 0);
    const pt_vec3 corner = {low[0], low[1], low[2]}, end = {high[0], high[1], high[2]};
    const pt_vec3 size = vec3_sub(end, corner);
    pt_vec3 right = flat == 0 ? (pt_vec3){0, size.y, 0} : (pt_vec3){size.x, 0, 0};
    pt_vec3 up = flat == 2 ? (pt_vec3){0, size.y, 0} : (pt_vec3){0, 0, size.z};
    if (kind == 3) right = random_vector(rng, 6);
    if (kind == 4) up = random_vector(rng, 0.5);
    if (kind == 5) // All but parallel to its neighbours.
        right = vec3_add(right, random_vector(rng, random_below(rng, 2) ? 1e-3 : 5e-5));
    if (kind <= 2) // The third has no thickness: two layers, and sides without area.
        soup_add_block(maker, corner, end);
    else if (random_below(rng, 2))
        soup_add_rectangle(maker, corner, right, up);
    else
        soup_add_rectangle(maker, vec3_add(corner, up), right, vec3_scale(up, -1));
}

scene *random_soup(uint64_t seed, uint32_t max_cells, soup_placement *placement) {
    random_source rng = random_seeded(seed);
    *placement = random_placement(&rng);
    soup_maker maker = soup_start(*placement);
    if (random_below(&rng, 2))
        soup_add_block(&maker, (pt_vec3){0, 0, 0}, (pt_vec3){LATTICE, LATTICE, LATTICE});
    for (uint32_t parts = 1 + random_below(&rng, 40); parts > 0; parts--) {
        maker.material = random_below(&rng, SOUP_MATERIALS);
        maker.one_sided = random_below(&rng, 2);
        maker.divisions = random_below(&rng, 4) ? 1 : 3;
        add_random_part(&maker, &rng);
    }
    char name[64];
    (void)snprintf(name, sizeof name, "soup %" PRIu64 " with cells=%u", seed, max_cells);
    return finish_as(&maker, max_cells, name);
}
