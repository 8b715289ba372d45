// Halls that stand apart, each with four short passages that end in teleports. The east passage
// of each hall leads to the next hall, and the remaining ones join halls in pairs.
#include "scenes/generators/hall_grid.h"
#include "scenes/tours/tour.h"

enum { SPACING = 16, CELLS_PER_HALL = 1 + HEADING_COUNT };

typedef struct archipelago {
    site *place;
    uint32_t side, halls;
} archipelago;

typedef struct gate {
    uint32_t hall;
    heading wall;
} gate;

static pt_vec3 centre_of(const archipelago *plan, uint32_t hall) {
    const uint32_t x = hall % plan->side, y = hall / plan->side;
    return (pt_vec3){SPACING * x, SPACING * y, 0};
}

static heading entrance_of(const archipelago *plan, uint32_t hall) {
    random_source random = site_random(plan->place, TOPIC_LAYOUT, hall);
    return random_below(&random, 2) ? NORTH : WEST;
}

static uint32_t cell_of(gate at) { return at.hall * CELLS_PER_HALL + 1 + at.wall; }

// With an odd number of halls, the last one's spare gates are their own partners.
static gate partner_of(const archipelago *plan, gate at) {
    const uint32_t next = (at.hall + 1) % plan->halls, half = plan->halls / 2;
    if (at.wall == EAST) return (gate){next, entrance_of(plan, next)};
    if (at.wall == entrance_of(plan, at.hall))
        return (gate){(at.hall + plan->halls - 1) % plan->halls, EAST};
    if (at.wall == SOUTH) return (gate){at.hall < 2 * half ? at.hall ^ 1 : at.hall, SOUTH};
    const uint32_t other = at.hall < 2 * half ? (at.hall + half) % (2 * half) : at.hall;
    return (gate){other, entrance_of(plan, other) == NORTH ? WEST : NORTH};
}

static pt_vec3 beyond(const archipelago *plan, gate at, double distance) {
    return vec3_add_scaled(centre_of(plan, at.hall), heading_vector(at.wall), distance);
}

static pt_transform teleport_between(const archipelago *plan, gate from, gate to) {
    const double far_end = HALL_PITCH - HALL_HALF_WIDTH;
    const pt_transform turn = transform_rotation(
        (pt_vec3){0, 0, 1}, heading_yaw(heading_opposite(to.wall)) - heading_yaw(from.wall));
    const pt_transform shift = transform_translation(
        vec3_sub(beyond(plan, to, far_end), transform_point(&turn, beyond(plan, from, far_end))));
    return transform_compose(&shift, &turn);
}

static void build_hall(const archipelago *plan, uint32_t index) {
    chamber hall = hall_create(plan->place, index * CELLS_PER_HALL, centre_of(plan, index));
    for (gate at = {index, EAST}; at.wall < HEADING_COUNT; at.wall++) {
        chamber room =
            passage_create(plan->place, cell_of(at), beyond(plan, at, HALL_PITCH / 2.0), at.wall);
        room.decor.walls = room.decor.floor = room.decor.ceiling = SURFACE_METAL;
        chamber_open(&hall, at.wall, room.bounds, room.cell);
        chamber_open(&room, heading_opposite(at.wall), room.bounds, hall.cell);
        const gate partner = partner_of(plan, at);
        const pt_transform teleport = teleport_between(plan, at, partner);
        if (cell_of(partner) != room.cell)
            chamber_open(&room, at.wall, room.bounds, cell_of(partner))->teleport = &teleport;
        chamber_build(plan->place, &room);
    }
    chamber_build(plan->place, &hall);
    hall_add_pillars(plan->place, &hall);
}

static pt_status build(site *place, pt_error *err) {
    (void)err;
    const uint32_t side = site_value(place, "side");
    const archipelago plan = {place, side, side * side};
    site_add_cells(place, plan.halls * CELLS_PER_HALL);
    for (uint32_t hall = 0; hall < plan.halls; hall++) build_hall(&plan, hall);
    for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++) {
        const uint32_t hall = frame / FRAMES_PER_HALL;
        const hall_crossing crossing = {centre_of(&plan, hall), entrance_of(&plan, hall), EAST};
        scene_add_frame(place->builder,
                        &(scene_frame){.camera = hall_camera(place, &crossing, frame)});
    }
    return PT_OK;
}

const generator teleports_generator = {
    "teleports",
    "halls that stand apart, joined by teleports that turn the view",
    {HALL_GRID_SIDE_PARAMETER(256)},
    build,
};
