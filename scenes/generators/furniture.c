#include "scenes/generators/furniture.h"

#include "scenes/generators/props.h"

enum { MAX_CURVED_PARTS = 9, MAX_FLAT_TRIANGLES = 640 };

// A point of a surface in the unit cube, for u and v from 0 to 1. Its front has u running right
// and v up.
typedef pt_vec3 surface_function(double u, double v);

typedef struct curved_part {
    surface_function *point_at;
    pt_vec3 base, size; // In the spot's axes.
    surface covering;
    bool two_sided;
} curved_part;

static pt_vec3 on_circle(double u, double radius, double z) {
    return (pt_vec3){radius * cos_degrees(360 * u), radius * sin_degrees(360 * u), z};
}

static double signed_root(double x) { return copysign(sqrt(fabs(x)), x); }

static pt_vec3 cushion(double u, double v) {
    const pt_vec3 ball = on_circle(u, sin_degrees(180 * v), -cos_degrees(180 * v));
    return (pt_vec3){signed_root(ball.x) / 2, signed_root(ball.y) / 2,
                     (1 + signed_root(ball.z)) / 2};
}

static pt_vec3 disc(double u, double v) {
    return on_circle(u, sqrt(sqrt(fabs(sin_degrees(180 * v)))) / 2, (1 - cos_degrees(180 * v)) / 2);
}

static pt_vec3 vase(double u, double v) {
    return on_circle(u, 0.3 + 0.2 * sin_degrees(330 * v), v);
}

static pt_vec3 turned_leg(double u, double v) {
    return on_circle(u, 0.15 + 1.4 * (v - 0.5) * (v - 0.5) + 0.05 * sin_degrees(1080 * v), v);
}

static pt_vec3 lampshade(double u, double v) { return on_circle(u, 0.5 - 0.3 * v * v, v); }

static pt_vec3 pleats(double u, double v) {
    return (pt_vec3){(u - 0.5) * (1 - 0.3 * v), sin_degrees(900 * u) * (1 - 0.5 * v) / 2, v};
}

typedef struct mesh_vertex {
    pt_vec3 point;
    double u, v;
} mesh_vertex;

// The row of a mapping that has these three values at the triangle's corners.
static void fit_row(const pt_vec3 points[3], const double values[3], double row[4]) {
    const pt_vec3 a = vec3_sub(points[1], points[0]), b = vec3_sub(points[2], points[0]);
    const pt_vec3 normal = vec3_cross(a, b);
    const pt_vec3 rise =
        vec3_sub(vec3_scale(b, values[1] - values[0]), vec3_scale(a, values[2] - values[0]));
    const pt_vec3 gradient = vec3_scale(vec3_cross(rise, normal), 1 / vec3_dot(normal, normal));
    row[0] = gradient.x;
    row[1] = gradient.y;
    row[2] = gradient.z;
    row[3] = values[0] - vec3_dot(gradient, points[0]);
}

static void add_triangle(site *place, const curved_part *part, mesh_vertex a, mesh_vertex b,
                         mesh_vertex c) {
    const pt_vec3 points[3] = {a.point, b.point, c.point};
    const pt_vec3 area = polygon_area_vector(points, 3);
    if (vec3_length(area) < 1e-12) return; // At a pole.
    pt_mapping mapping;
    fit_row(points, (double[]){a.u, b.u, c.u}, mapping.u);
    fit_row(points, (double[]){-a.v, -b.v, -c.v}, mapping.v);
    const pt_vec3 normal = vec3_normalize(area);
    pt_polygon triangle = {.points = points,
                           .point_count = 3,
                           .mapping = &mapping,
                           .material = site_material(place, part->covering),
                           .light =
                               (float)(0.7 + 0.1 * normal.x + 0.12 * normal.y + 0.22 * normal.z),
                           .one_sided = !part->two_sided};
    site_add_polygon(place, (owner){OWNER_SOUP, 0}, &triangle);
}

static pt_transform placement_of(const furniture_spot *spot) {
    const pt_transform turn = transform_rotation((pt_vec3){0, 0, 1}, spot->yaw);
    const pt_transform move = transform_translation(spot->base);
    return transform_compose(&move, &turn);
}

static mesh_vertex vertex_at(const curved_part *part, const pt_transform *placement, double u,
                             double v) {
    const pt_vec3 unit = part->point_at(u, v);
    const pt_vec3 own = {unit.x * part->size.x, unit.y * part->size.y, unit.z * part->size.z};
    return (mesh_vertex){transform_point(placement, vec3_add(part->base, own)), u, v};
}

static void add_curved(site *place, const furniture_spot *spot, curved_part part) {
    const pt_transform placement = placement_of(spot);
    const uint32_t columns = spot->segments, rows = (spot->segments + 1) / 2;
    for (uint32_t row = 0; row < rows; row++) {
        const double low = (double)row / rows, high = (row + 1.0) / rows;
        mesh_vertex below = vertex_at(&part, &placement, 0, low);
        mesh_vertex above = vertex_at(&part, &placement, 0, high);
        for (uint32_t column = 1; column <= columns; column++) {
            const double u = (double)column / columns;
            const mesh_vertex next_below = vertex_at(&part, &placement, u, low);
            const mesh_vertex next_above = vertex_at(&part, &placement, u, high);
            add_triangle(place, &part, below, next_below, next_above);
            add_triangle(place, &part, below, next_above, above);
            below = next_below;
            above = next_above;
        }
    }
}

static prop prop_at(const furniture_spot *spot, pt_vec3 base, pt_vec3 size, surface covering) {
    const pt_transform placement = placement_of(spot);
    return (prop){.list = {OWNER_SOUP, 0},
                  .base = transform_point(&placement, base),
                  .size = size,
                  .yaw = spot->yaw,
                  .covering = covering,
                  .light = 1};
}

static void add_block(site *place, const furniture_spot *spot, pt_vec3 base, pt_vec3 size,
                      surface covering) {
    const prop block = prop_at(spot, base, size, covering);
    prop_add_block(place, &block, PROP_CLOSED);
}

static void add_table(site *place, const furniture_spot *spot, random_source *random) {
    add_curved(place, spot,
               (curved_part){turned_leg, {0, 0, 0}, {0.5, 0.5, 0.72}, SURFACE_CRATE, false});
    add_curved(place, spot, (curved_part){disc, {0, 0, 0.7}, {1, 1, 0.06}, SURFACE_PLANKS, false});
    const double height = random_between(random, 0.2, 0.45);
    add_curved(place, spot,
               (curved_part){vase, {0.1, 0, 0.76}, {0.25, 0.25, height}, SURFACE_TILES, true});
    for (int i = 0; i < 3; i++) {
        const pt_vec3 foot = on_circle(i / 3.0, 0.68, 0), seat = {foot.x, foot.y, 0.38};
        add_curved(place, spot,
                   (curved_part){turned_leg, foot, {0.25, 0.25, 0.4}, SURFACE_METAL, false});
        add_curved(place, spot, (curved_part){disc, seat, {0.36, 0.36, 0.1}, SURFACE_CLOTH, false});
    }
}

static void add_sofa(site *place, const furniture_spot *spot, random_source *random) {
    const surface cover = random_below(random, 2) ? SURFACE_CLOTH : SURFACE_WAX;
    add_block(place, spot, (pt_vec3){0, 0, 0}, (pt_vec3){1.5, 0.7, 0.25}, SURFACE_CRATE);
    for (int side = -1; side <= 1; side += 2) {
        const curved_part parts[] = {
            {cushion, {0.32 * side, -0.05, 0.22}, {0.66, 0.7, 0.24}, cover, false},
            {cushion, {0.32 * side, 0.3, 0.35}, {0.68, 0.22, 0.6}, cover, false},
            {cushion, {0.73 * side, 0, 0.2}, {0.2, 0.78, 0.45}, cover, false},
        };
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) add_curved(place, spot, parts[i]);
    }
}

static void add_bookcase(site *place, const furniture_spot *spot, random_source *random) {
    static const surface bindings[] = {SURFACE_DOOR, SURFACE_METAL, SURFACE_GRASS, SURFACE_WAX};
    add_block(place, spot, (pt_vec3){0, 0.52, 0}, (pt_vec3){1.3, 0.04, 2}, SURFACE_PLANKS);
    for (int side = -1; side <= 1; side += 2)
        add_block(place, spot, (pt_vec3){0.625 * side, 0.35, 0}, (pt_vec3){0.05, 0.3, 2},
                  SURFACE_PLANKS);
    for (int shelf = 0; shelf < 4; shelf++) {
        const double z = 0.1 + 0.46 * shelf;
        add_block(place, spot, (pt_vec3){0, 0.35, z}, (pt_vec3){1.2, 0.3, 0.04}, SURFACE_PLANKS);
        for (int book = 0; book < 10; book++) {
            const double height = random_between(random, 0.2, 0.36);
            add_block(place, spot, (pt_vec3){0.11 * book - 0.5, 0.37, z + 0.04},
                      (pt_vec3){0.09, 0.2, height}, bindings[random_below(random, 4)]);
        }
    }
}

static void add_lamp_and_plants(site *place, const furniture_spot *spot, random_source *random) {
    add_curved(place, spot,
               (curved_part){turned_leg, {-0.4, 0.3, 0}, {0.25, 0.25, 1.6}, SURFACE_METAL, false});
    add_curved(place, spot,
               (curved_part){lampshade, {-0.4, 0.3, 1.5}, {0.6, 0.6, 0.4}, SURFACE_WAX, true});
    const double height = random_between(random, 0.6, 1.1);
    add_curved(place, spot,
               (curved_part){vase, {-0.2, -0.4, 0}, {0.5, 0.5, height}, SURFACE_ASHLAR, true});
    for (int i = 0; i < 3; i++) {
        prop leaves = prop_at(spot, (pt_vec3){0.4, 0.2, 0}, (pt_vec3){0.8, 0, 1.5}, SURFACE_SHRUB);
        leaves.yaw += 60 * i;
        prop_add_sheet(place, &leaves);
    }
}

uint64_t furniture_max_triangles(uint32_t segments) {
    return (uint64_t)MAX_CURVED_PARTS * segments * (segments + 1) + MAX_FLAT_TRIANGLES;
}

void furniture_add_any(site *place, const furniture_spot *spot, random_source *random) {
    switch (random_below(random, 6)) {
    case 0:
    case 1: add_table(place, spot, random); break;
    case 2:
    case 3: add_sofa(place, spot, random); break;
    case 4: add_bookcase(place, spot, random); break;
    default: add_lamp_and_plants(place, spot, random); break;
    }
}

void furniture_add_curtain(site *place, const furniture_spot *spot) {
    furniture_spot finer = *spot;
    finer.segments = 2 * spot->segments;
    add_curved(place, &finer,
               (curved_part){pleats, {0, 0, 0.3}, {0.9, 0.14, 2.9}, SURFACE_CLOTH, true});
}
