// An office block as a triangle soup, which the scene builder cuts into cells. Each storey has a
// corridor along X with furnished rooms on both sides, and a hall with stairs at its west end.
// Walls and floors are closed blocks that touch, as in a building model.
#include "scenes/generators/furniture.h"
#include "scenes/generators/props.h"
#include "scenes/tours/tour.h"

#include <string.h>

enum { STOREY = 4, ROOM_WIDTH = 6, HALL_WIDTH = 6, STEPS = 20, PIECES_PER_ROOM = 6 };
enum { MAX_BLOCKS_PER_ROOM = 20, MAX_BLOCKS_PER_HALL = 60 };

static const double WALL = 0.25, CEILING = 3.75;
static const double CORRIDOR = 1.25, FACADE = 7.5; // From the middle of the corridor.
static const double STAIR_WIDTH = 2, STAIR_REACH = 4;

typedef struct storey {
    site *place;
    pt_vec3 origin; // On the floor, where the corridor leaves the hall.
    uint32_t number, rooms;
    uint64_t key; // Differs between all storeys of all wings.
} storey;

typedef struct span {
    double from, to;
} span;

static void add_block(const storey *at, span x, span y, span z, surface covering) {
    const pt_vec3 base = {(x.from + x.to) / 2, (y.from + y.to) / 2, z.from};
    const prop block = {.list = {OWNER_SOUP, 0},
                        .base = vec3_add(at->origin, base),
                        .size = {fabs(x.to - x.from), fabs(y.to - y.from), z.to - z.from},
                        .covering = covering,
                        .tiled = true,
                        .light = 1};
    prop_add_block(at->place, &block, PROP_CLOSED);
}

// A wall along X, around an opening.
static void add_pierced_wall(const storey *at, span x, span y, span hole_x, span hole_z,
                             surface covering) {
    const span full = {0, CEILING};
    add_block(at, (span){x.from, hole_x.from}, y, full, covering);
    add_block(at, (span){hole_x.to, x.to}, y, full, covering);
    add_block(at, hole_x, y, (span){hole_z.to, CEILING}, covering);
    if (hole_z.from > 0) add_block(at, hole_x, y, (span){0, hole_z.from}, covering);
}

// Two layers, with a barred window. `side` is 1 for north and -1 for south.
static void add_facade(const storey *at, span x, double side, surface lining) {
    const double middle = (x.from + x.to) / 2, inner = side * FACADE;
    const double joint = side * (FACADE + WALL / 2), outer = side * (FACADE + WALL);
    const span hole_x = {middle - 1, middle + 1}, hole_z = {1, 3};
    add_pierced_wall(at, x, (span){inner, joint}, hole_x, hole_z, lining);
    add_pierced_wall(at, x, (span){joint, outer}, hole_x, hole_z, SURFACE_BRICK);
    prop_add_sheet(at->place, &(prop){.list = {OWNER_SOUP, 0},
                                      .base = vec3_add(at->origin, (pt_vec3){middle, joint, 1}),
                                      .size = {2, 0, 2},
                                      .covering = SURFACE_GRATE,
                                      .light = 1});
}

static random_source room_random(const storey *at, uint32_t room, topic about) {
    return site_random(at->place, about, random_mix(at->key) + room);
}

// Even rooms are north of the corridor.
static double side_of(uint32_t room) { return room % 2 ? -1 : 1; }

static span room_span(uint32_t room) {
    const uint32_t column = room / 2;
    return (span){ROOM_WIDTH * column, ROOM_WIDTH * (column + 1.0)};
}

static double door_middle(const storey *at, uint32_t room) {
    random_source random = room_random(at, room, TOPIC_ROOM);
    return room_span(room).from + 2.25 + 0.25 * random_below(&random, 6);
}

// The pieces line the side walls, and leave the way from the door to the window free.
static void furnish(const storey *at, uint32_t room) {
    random_source random = room_random(at, room, TOPIC_PROP);
    const span x = room_span(room);
    const double side = side_of(room), inset = FURNITURE_WIDTH / 2 + 0.05;
    furniture_spot spot = {.segments = site_value(at->place, "detail")};
    for (uint32_t i = 0; i < PIECES_PER_ROOM; i++) {
        const uint32_t row = i / 2;
        const pt_vec3 own = {i % 2 ? x.to - WALL - inset : x.from + inset,
                             side * (CORRIDOR + WALL + 1 + 1.9 * row), 0};
        spot.base = vec3_add(at->origin, own);
        spot.yaw = (i % 2 ? -90 : 90) + random_between(&random, -12, 12);
        furniture_add_any(at->place, &spot, &random);
    }
    spot.yaw = 0;
    for (int edge = -1; edge <= 1; edge += 2) {
        const pt_vec3 own = {(x.from + x.to) / 2 + 1.2 * edge, side * (FACADE - 0.12), 0};
        spot.base = vec3_add(at->origin, own);
        furniture_add_curtain(at->place, &spot);
    }
}

static void add_room(const storey *at, uint32_t room) {
    static const surface linings[] = {SURFACE_WALLPAPER, SURFACE_WAINSCOT, SURFACE_ASHLAR};
    random_source random = room_random(at, room, TOPIC_DECOR);
    const span x = room_span(room);
    const double side = side_of(room), door = door_middle(at, room);
    const double inner = side * (CORRIDOR + WALL);
    add_pierced_wall(at, x, (span){side * CORRIDOR, inner}, (span){door - 0.5, door + 0.5},
                     (span){0, 2.25}, SURFACE_WAINSCOT);
    add_facade(at, x, side, linings[random_below(&random, 3)]);
    add_block(at, (span){x.to - WALL, x.to}, (span){inner, side * FACADE}, (span){0, CEILING},
              linings[random_below(&random, 3)]);
    furnish(at, room);
}

// The floor of a storey, and under it the ceiling of the one below.
static void add_slab(const storey *at, span x, span y, surface floor) {
    add_block(at, x, y, (span){-WALL / 2, 0}, floor);
    add_block(at, x, y, (span){-WALL, -WALL / 2}, SURFACE_COFFERS);
}

static void add_floor(const storey *at, bool has_stairwell) {
    const double west = -HALL_WIDTH, edge = FACADE + WALL;
    const span stairs = {west, west + STAIR_WIDTH}, rooms = {0, ROOM_WIDTH * at->rooms + WALL};
    add_slab(at, rooms, (span){-CORRIDOR, CORRIDOR}, SURFACE_TILES);
    add_slab(at, (span){stairs.to, 0}, (span){-edge, edge}, SURFACE_TILES);
    add_slab(at, (span){west - WALL, west}, (span){-edge, edge}, SURFACE_TILES);
    for (int side = -1; side <= 1; side += 2) {
        add_slab(at, rooms, (span){side * CORRIDOR, side * edge}, SURFACE_PLANKS);
        add_slab(at, stairs, (span){has_stairwell ? side * STAIR_REACH : 0, side * edge},
                 SURFACE_TILES);
    }
    if (!has_stairwell) return;
    prop_add_sheet(at->place, &(prop){.list = {OWNER_SOUP, 0},
                                      .base = vec3_add(at->origin, (pt_vec3){stairs.to, 0, 0}),
                                      .size = {2 * STAIR_REACH, 0, 1},
                                      .yaw = 90,
                                      .covering = SURFACE_FENCE,
                                      .tiled = true,
                                      .light = 1});
}

static void add_stairs(const storey *at) {
    const double tread = 2 * STAIR_REACH / STEPS, rise = (double)STOREY / STEPS;
    for (int step = 0; step < STEPS; step++) {
        const double y = step * tread - STAIR_REACH;
        add_block(at, (span){-HALL_WIDTH, STAIR_WIDTH - HALL_WIDTH}, (span){y, y + tread},
                  (span){step * rise, (step + 1) * rise}, SURFACE_FLAGSTONES);
    }
}

static void add_storey(const storey *at) {
    const span full = {0, CEILING}, across = {-FACADE - WALL, FACADE + WALL};
    const double east = ROOM_WIDTH * at->rooms;
    add_floor(at, at->number > 0);
    add_block(at, (span){-HALL_WIDTH - WALL, -HALL_WIDTH}, across, full, SURFACE_BRICK);
    add_block(at, (span){east, east + WALL}, across, full, SURFACE_BRICK);
    for (int side = -1; side <= 1; side += 2) {
        add_facade(at, (span){-HALL_WIDTH, 0}, side, SURFACE_ASHLAR);
        add_block(at, (span){-WALL, 0}, (span){side * CORRIDOR, side * FACADE}, full,
                  SURFACE_WALLPAPER);
    }
    for (uint32_t room = 0; room < 2 * at->rooms; room++) add_room(at, room);
}

// Wings stand east of the first and on top of each other. Their facades are in its planes, so no
// window of the first wing looks onto them.
static storey storey_at(site *place, uint32_t wing, uint32_t number) {
    const uint32_t rooms = site_value(place, "rooms"), storeys = site_value(place, "storeys");
    const uint32_t stacked = (uint32_t)ceil(sqrt(site_value(place, "wings")));
    const uint32_t column = wing / stacked, level = wing % stacked * (storeys + 1) + number;
    const pt_vec3 origin = {column * (ROOM_WIDTH * rooms + HALL_WIDTH + 2.0), 0, STOREY * level};
    return (storey){place, origin, number, rooms, (uint64_t)wing << 32 | number};
}

static void add_wing(site *place, uint32_t wing) {
    const uint32_t storeys = site_value(place, "storeys");
    for (uint32_t number = 0; number < storeys; number++) {
        const storey at = storey_at(place, wing, number);
        add_storey(&at);
        if (number + 1 < storeys) add_stairs(&at);
    }
    const storey roof = storey_at(place, wing, storeys);
    add_floor(&roof, false);
}

// ---- The path ----

typedef struct route {
    pt_camera cameras[TOUR_FRAMES];
    uint32_t count;
} route;

static void stop_at(route *path, const storey *at, pt_vec3 foot, double yaw, double pitch) {
    foot.z += EYE_HEIGHT;
    path->cameras[path->count++] = (pt_camera){vec3_add(at->origin, foot), yaw, pitch, 0, 90};
}

// In from the corridor, once around, and out again. `heading` is the yaw along the corridor.
static void visit_room(route *path, const storey *at, uint32_t room, double heading) {
    const double side = side_of(room), door = door_middle(at, room) + 0.07, inward = 90 * side;
    const double middle = room_span(room).from + 2.9;
    stop_at(path, at, (pt_vec3){door, -0.3 * side, 0}, heading + 8, -3);
    stop_at(path, at, (pt_vec3){door, 1.9 * side, 0}, inward + 12, -14);
    stop_at(path, at, (pt_vec3){middle, 3.3 * side, 0}, inward - 55, -18);
    stop_at(path, at, (pt_vec3){middle, 6.3 * side, 0}, -inward + 20, -14);
    stop_at(path, at, (pt_vec3){door, 2.6 * side, 0}, -inward - 35, -8);
    stop_at(path, at, (pt_vec3){door, 0.4 * side, 0}, heading - 14, -3);
}

static void visit_storey(route *path, const storey *at, double heading) {
    random_source random = site_random(at->place, TOPIC_PATH, at->number);
    const uint32_t west = random_below(&random, at->rooms);
    const uint32_t east = at->rooms + random_below(&random, at->rooms);
    visit_room(path, at, heading == 0 ? west : east, heading);
    visit_room(path, at, heading == 0 ? east : west, heading);
}

static void halve_longest_step(route *path) {
    pt_camera *longest = path->cameras;
    for (pt_camera *from = path->cameras; from + 1 < path->cameras + path->count; from++)
        if (vec3_distance(from[0].position, from[1].position) >
            vec3_distance(longest[0].position, longest[1].position))
            longest = from;
    memmove(longest + 1, longest,
            (size_t)(path->cameras + path->count++ - longest) * sizeof *longest);
    longest[1].position = vec3_lerp(longest[0].position, longest[2].position, 0.5);
    longest[1].yaw += remainder(longest[2].yaw - longest[0].yaw, 360) / 2;
    longest[1].pitch = (longest[0].pitch + longest[2].pitch) / 2;
}

// West along the ground floor, up the stairs, and east again.
static void add_path(site *place) {
    const storey ground = storey_at(place, 0, 0), upper = storey_at(place, 0, 1);
    const double stairs = STAIR_WIDTH / 2 - HALL_WIDTH + 0.1;
    route path = {0};
    visit_storey(&path, &ground, 180);
    stop_at(&path, &ground, (pt_vec3){-1.3, -0.2, 0}, 200, 5);
    stop_at(&path, &ground, (pt_vec3){-3.1, -5.3, 0}, 110, 10);
    if (site_value(place, "storeys") > 1) {
        stop_at(&path, &ground, (pt_vec3){stairs, -STAIR_REACH - 0.3, 0}, 80, 15);
        stop_at(&path, &upper, (pt_vec3){stairs, STAIR_REACH + 0.3, 0}, -20, -5);
        stop_at(&path, &upper, (pt_vec3){-2.7, 4.9, 0}, -80, -10);
        stop_at(&path, &upper, (pt_vec3){-1.7, 0.2, 0}, -5, -3);
        visit_storey(&path, &upper, 0);
    }
    while (path.count < TOUR_FRAMES) halve_longest_step(&path);
    for (uint32_t i = 0; i < TOUR_FRAMES; i++)
        scene_add_frame(place->builder, &(scene_frame){.camera = path.cameras[i]});
}

static pt_status build(site *place, pt_error *err) {
    const uint32_t wings = site_value(place, "wings"), rooms = site_value(place, "rooms");
    const uint64_t per_room =
        (PIECES_PER_ROOM + 1) * furniture_max_triangles(site_value(place, "detail")) +
        2UL * PROP_CLOSED * MAX_BLOCKS_PER_ROOM;
    const uint64_t per_storey = per_room * 2 * rooms + 2UL * PROP_CLOSED * MAX_BLOCKS_PER_HALL;
    const pt_status status =
        site_check_size(per_storey * site_value(place, "storeys") * wings, err);
    if (status) return status;
    scene_limit_cells(place->builder, site_value(place, "cells"));
    for (uint32_t wing = 0; wing < wings; wing++) add_wing(place, wing);
    const storey ground = storey_at(place, 0, 0);
    add_block(&ground, (span){-HALL_WIDTH - 10, ROOM_WIDTH * rooms + 10.0},
              (span){-FACADE - 16, FACADE + 16}, (span){-1, -WALL}, SURFACE_GRASS);
    add_path(place);
    return PT_OK;
}

const generator building_generator = {
    "building",
    "a furnished office block, as a triangle soup that is cut into cells",
    {{"storeys", 2, 1, 1000, "floors, joined by stairs"},
     {"rooms", 3, 1, 1000, "on each side of a storey's corridor"},
     {"detail", 8, 4, 512, "segments around a curved surface"},
     {"wings", 1, 1, 10000, "buildings of this size; the path sees only the first"},
     {"cells", 0, 0, PARTITION_MAX_CELLS, "at most this many cells; 0 chooses by cost"}},
    build,
};
