// The cells of random worlds. Each is a list of planes, and its faces are cut from them.
#include "tests/pictures/random_world.h"

#include "scenes/vector.h"
#include "tests/pictures/canvas.h"
#include "tests/pictures/random_parts.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_CELLS = 20, BOX_PLANES = 6, MAX_PLANES = BOX_PLANES + MAX_CELLS, DOOR_COUNT = 3 };

// Cell 0 is an annex that only teleports lead to. It is large enough for any face to land in.
static const pt_vec3 ANNEX_MIDDLE = {24, 0, 0};
static const double HALF_BOX = 4, HALF_ANNEX = 16;

typedef struct plane {
    pt_vec3 normal, point; // The cell is on the side that the normal points to.
    uint32_t cut;          // Shared by the two sides of a cut; 0 on the outside.
} plane;

typedef struct cell {
    uint32_t count;
    plane planes[MAX_PLANES];
} cell;

static shape clipped(const shape *whole, pt_vec3 normal, pt_vec3 point) {
    shape kept = {0};
    for (uint32_t i = 0; i < whole->count; i++) {
        const pt_vec3 from = whole->points[i], to = whole->points[(i + 1) % whole->count];
        const double before = vec3_dot(normal, vec3_sub(from, point));
        const double after = vec3_dot(normal, vec3_sub(to, point));
        if (before >= 0) kept.points[kept.count++] = from;
        if (before * after < 0)
            kept.points[kept.count++] = vec3_lerp(from, to, before / (before - after));
    }
    return kept;
}

static bool has_area(const shape *polygon) {
    return vec3_length(polygon_area_vector(polygon->points, polygon->count)) > 1e-12;
}

static shape within(shape polygon, const cell *bounds, const plane *except) {
    for (const plane *side = bounds->planes; side < bounds->planes + bounds->count; side++)
        if (side != except) polygon = clipped(&polygon, side->normal, side->point);
    return polygon;
}

static shape face_of(const cell *bounds, const plane *side) {
    const pt_vec3 helper = {fabs(side->normal.x) < 0.5, fabs(side->normal.x) >= 0.5, 0};
    const pt_vec3 across = vec3_scale(vec3_cross(side->normal, helper), 256);
    const pt_vec3 along = vec3_cross(side->normal, across);
    const shape square = {4,
                          {vec3_add(side->point, across), vec3_add(side->point, along),
                           vec3_sub(side->point, across), vec3_sub(side->point, along)}};
    return within(square, bounds, side);
}

static pt_vec3 middle_of(const cell *bounds, shape *some_face) {
    pt_vec3 middles[MAX_PLANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < bounds->count; i++) {
        const shape face = face_of(bounds, &bounds->planes[i]);
        if (!has_area(&face)) continue;
        middles[count++] = polygon_mean_point(face.points, face.count);
        *some_face = face;
    }
    return polygon_mean_point(middles, count);
}

static cell box_cell(pt_vec3 middle, double half) {
    cell box = {.count = BOX_PLANES};
    for (int i = 0; i < BOX_PLANES; i++) {
        const double sign = i % 2 ? -1 : 1;
        const pt_vec3 normal = {i / 2 == 0 ? sign : 0, i / 2 == 1 ? sign : 0,
                                i / 2 == 2 ? sign : 0};
        box.planes[i] = (plane){normal, vec3_add_scaled(middle, normal, -half), 0};
    }
    return box;
}

static void split(draft *world, cell *cells, uint32_t added) {
    cell *parent = &cells[1 + random_below(&world->rng, added - 1)];
    shape face = {0};
    plane cut = {.point = middle_of(parent, &face), .cut = added};
    cut.normal = random_direction(world);
    if (chance(world, 15) && !world->rounded &&
        parent->count < BOX_PLANES + 3) { // Shaves off a sliver.
        const pt_vec3 on_face = polygon_mean_point(face.points, face.count);
        cut.normal = vec3_normalize(polygon_area_vector(face.points, face.count));
        cut.point = vec3_lerp(on_face, cut.point, 1.0 / 256);
    }
    cells[added] = *parent;
    parent->planes[parent->count++] = cut;
    cut.normal = vec3_scale(cut.normal, -1);
    cells[added].planes[cells[added].count++] = cut;
}

// Cuts through the middle, or so close to a corner that one piece is a sliver.
static bool maybe_halve(draft *world, const shape *whole, shape halves[2]) {
    if (!chance(world, 35)) return false;
    const pt_vec3 middle = polygon_mean_point(whole->points, whole->count);
    const bool is_sliver = chance(world, 25);
    const pt_vec3 point = vec3_lerp(whole->points[0], middle, is_sliver ? 1.0 / 1024 : 1);
    const pt_vec3 normal = is_sliver ? vec3_cross(polygon_area_vector(whole->points, whole->count),
                                                  vec3_sub(whole->points[1], whole->points[0]))
                                     : random_direction(world);
    halves[0] = clipped(whole, normal, point);
    halves[1] = clipped(whole, vec3_scale(normal, -1), point);
    const pt_vec3 facing = vec3_normalize(polygon_area_vector(whole->points, whole->count));
    return has_area(&halves[0]) && has_area(&halves[1]) &&
           fabs(vec3_dot(facing, vec3_normalize(normal))) < 0.99;
}

static void add_face(draft *world, uint32_t owner, const shape *polygon, pt_polygon link) {
    shape halves[2];
    if (maybe_halve(world, polygon, halves)) {
        add_face(world, owner, &halves[0], link);
        add_face(world, owner, &halves[1], link);
        return;
    }
    styled_polygon face;
    style_face(world, polygon, link.kind, &face);
    face.polygon.target = link.target;
    face.polygon.door = link.door;
    face.polygon.teleport = link.teleport;
    scene_add_face(world->builder, owner, &face.polygon);
}

static pt_polygon random_opening(draft *world, uint32_t target) {
    static const pt_polygon_kind KINDS[] = {PT_PORTAL, PT_PORTAL, PT_PORTAL, PT_GRATE, PT_DOOR};
    pt_polygon link = {.kind = KINDS[random_below(&world->rng, world->features ? 5 : 1)]};
    link.target = target;
    link.door = random_below(&world->rng, DOOR_COUNT);
    return link;
}

// From the annex it wraps around to the opposite wall; from elsewhere it lands in mid-air.
static pt_transform random_teleport(draft *world, uint32_t owner, const plane *side) {
    pt_transform motion = transform_translation(vec3_scale(side->normal, 2 * HALF_ANNEX));
    if (owner != 0) {
        const pt_transform turn = random_rotation(world),
                           shift = transform_translation(ANNEX_MIDDLE);
        motion = transform_compose(&shift, &turn);
    }
    const pt_transform to_draft = transform_inverse(&world->placement);
    motion = transform_compose(&motion, &to_draft);
    return transform_compose(&world->placement, &motion);
}

static void add_barrier(draft *world, uint32_t owner, const plane *side, const shape *polygon) {
    pt_polygon link = {.kind = world->features && chance(world, 15) ? PT_MIRROR : PT_WALL};
    const pt_transform teleport = random_teleport(world, owner, side);
    if (world->features && chance(world, 10)) {
        link = random_opening(world, 0);
        link.teleport = &teleport;
    }
    add_face(world, owner, polygon, link);
}

static void join(draft *world, const uint32_t pair[2], const plane *side, const shape *shared) {
    shape halves[2];
    if (maybe_halve(world, shared, halves)) {
        join(world, pair, side, &halves[0]);
        join(world, pair, side, &halves[1]);
    } else if (chance(world, 70)) {
        for (int i = 0; i < 2; i++)
            add_face(world, pair[i], shared, random_opening(world, pair[1 - i]));
    } else {
        for (int i = 0; i < 2; i++) add_barrier(world, pair[i], side, shared);
    }
}

static void add_side(draft *world, const cell *cells, uint32_t count, uint32_t owner,
                     const plane *side) {
    const shape face = face_of(&cells[owner], side);
    if (!has_area(&face)) return;
    if (side->cut == 0) add_barrier(world, owner, side, &face);
    for (uint32_t other = owner + 1; side->cut != 0 && other < count; other++) {
        for (uint32_t i = 0; i < cells[other].count; i++) {
            const plane *back = &cells[other].planes[i];
            if (back->cut != side->cut || vec3_dot(back->normal, side->normal) > 0) continue;
            const shape shared = within(face, &cells[other], back);
            if (has_area(&shared)) join(world, (uint32_t[]){owner, other}, side, &shared);
        }
    }
}

static void choose_placement(draft *world) {
    static const double SCALES[] = {1, 1, 64, 1e-3, 1e3}, DISTANCES[] = {0, 0, 1e2, 1e4};
    world->scale = SCALES[random_below(&world->rng, 5)];
    const double far = DISTANCES[random_below(&world->rng, 4)];
    const double distance = world->scale * (world->rounded ? fmin(far, 4) : far);
    pt_transform shaped = chance(world, 50) ? random_rotation(world) : transform_identity();
    for (int i = 0; i < 9; i++) shaped.rows[i / 3][i % 3] *= world->scale;
    const pt_transform shift = transform_translation(vec3_scale(random_point(world, 4), distance));
    world->placement = transform_compose(&shift, &shaped);
}

static scene *build_world(draft world, uint64_t seed, const char *kind) {
    const bool features = world.features;
    world.builder = scene_builder_create();
    world.rng = random_seeded(seed);
    world.snapped = chance(&world, 35);
    choose_placement(&world);
    add_random_materials(&world);
    for (int i = 0; i < DOOR_COUNT; i++) scene_add_door(world.builder, &(pt_door){.open = i % 2});

    cell cells[MAX_CELLS] = {box_cell(ANNEX_MIDDLE, HALF_ANNEX), box_cell((pt_vec3){0}, HALF_BOX)};
    const uint32_t count = 2 + random_below(&world.rng, MAX_CELLS - 1);
    for (uint32_t i = 2; i < count; i++) split(&world, cells, i);
    for (uint32_t i = 0; i < count; i++) scene_add_cell(world.builder, NULL);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < cells[i].count; j++)
            add_side(&world, cells, count, i, &cells[i].planes[j]);
        shape face = {0};
        const pt_vec3 inside = middle_of(&cells[i], &face);
        if (features) add_random_clutter(&world, i, inside, &face);
    }
    const pt_camera camera = {transform_point(&world.placement, ANNEX_MIDDLE), .fov = 90};
    scene_add_frame(world.builder, &(scene_frame){.camera = camera});
    scene_shuffle_polygons(world.builder, seed);

    char name[48];
    (void)snprintf(name, sizeof name, "%s world %" PRIu64, kind, seed);
    scene *made;
    pt_error err;
    expect_ok(scene_builder_finish(world.builder, name, &made, &err), &err);
    scene_builder_destroy(world.builder);
    return made;
}

scene *random_world(uint64_t seed, bool features) {
    return build_world((draft){.features = features}, seed, features ? "full" : "plain");
}

scene *random_rounded_world(uint64_t seed) {
    return build_world((draft){.rounded = true}, seed, "rounded");
}
