#include "scenes/generators/hall_grid.h"

#include "scenes/generators/props.h"
#include "scenes/tours/tour.h"

_Static_assert(TOUR_FRAMES == RING_HALLS * FRAMES_PER_HALL, "the walk is one round of the ring");

typedef struct ring_stop {
    uint32_t x, y;
    heading entrance;
} ring_stop;

static const ring_stop ring[RING_HALLS] = {{0, 0, NORTH}, {1, 0, WEST},  {2, 0, WEST},
                                           {2, 1, SOUTH}, {2, 2, SOUTH}, {1, 2, EAST},
                                           {0, 2, EAST},  {0, 1, NORTH}};

chamber hall_create(const site *place, uint32_t cell, pt_vec3 centre) {
    return (chamber){.cell = cell,
                     .bounds = box_around(centre, HALL_HALF_WIDTH, HALL_HALF_WIDTH, HALL_HEIGHT),
                     .decor = decor_choose(place, cell, cell)};
}

box hall_pillar(pt_vec3 centre, uint32_t index) {
    const pt_vec3 offset = {index & 1 ? 3.75 : -3.75, index & 2 ? 3.75 : -3.75, 0};
    return box_around(vec3_add(centre, offset), 0.25, 0.25, HALL_HEIGHT);
}

void hall_add_pillars(site *place, const chamber *hall) {
    for (uint32_t i = 0; i < HALL_PILLARS; i++) {
        const box bounds = hall_pillar(vec3_lerp(hall->bounds.low, hall->bounds.high, 0.5), i);
        prop pillar = {.list = {OWNER_DETAILS, hall->cell},
                       .base = vec3_lerp(bounds.low, bounds.high, 0.5),
                       .size = vec3_sub(bounds.high, bounds.low),
                       .covering = SURFACE_ASHLAR,
                       .tiled = true,
                       .light = hall->decor.light};
        pillar.base.z = 0;
        prop_add_block(place, &pillar, PROP_OPEN_BOTTOM);
    }
}

chamber passage_create(const site *place, uint32_t cell, pt_vec3 centre, heading along) {
    const double half_length = HALL_PITCH / 2.0 - HALL_HALF_WIDTH;
    const bool along_x = along == EAST || along == WEST;
    return (chamber){.cell = cell,
                     .bounds =
                         box_around(centre, along_x ? half_length : PASSAGE_HALF_WIDTH,
                                    along_x ? PASSAGE_HALF_WIDTH : half_length, PASSAGE_HEIGHT),
                     .decor = {SURFACE_ASHLAR, SURFACE_FLAGSTONES, SURFACE_ASHLAR,
                               0.9f * decor_choose(place, cell, cell).light}};
}

pt_camera hall_camera(const site *place, const hall_crossing *crossing, uint32_t frame) {
    random_source random = site_random(place, TOPIC_PATH, frame / FRAMES_PER_HALL);
    const pt_vec3 in = heading_vector(crossing->entrance), out = heading_vector(crossing->exit);
    const pt_vec3 from = vec3_scale(in, HALL_PITCH / 2.0), to = vec3_scale(out, HALL_PITCH / 2.0);
    pt_vec3 turn = {0};
    turn.x = random_between(&random, -2.5, 2.5);
    turn.y = random_between(&random, -2.5, 2.5);
    const double glance = random_below(&random, 2) ? 65 : -65;

    const double share = (double)(frame % FRAMES_PER_HALL) / FRAMES_PER_HALL;
    const pt_vec3 offset =
        share < 0.5 ? vec3_lerp(from, turn, 2 * share) : vec3_lerp(turn, to, 2 * share - 1);
    const pt_vec3 ahead = vec3_lerp(vec3_scale(in, -1), out, share);
    return (pt_camera){
        .position = {crossing->centre.x + offset.x, crossing->centre.y + offset.y, EYE_HEIGHT},
        .yaw = atan2_degrees(ahead.y, ahead.x) + glance * sin_degrees(360 * share) * (1 - share),
        .pitch = 1 + 6 * sin_degrees(37.0 * frame),
        .fov = 90};
}

static uint32_t lanes_of(const hall_grid *halls) { return halls->has_windows ? 3 : 1; }

uint32_t hall_grid_passage_count(const hall_grid *halls) {
    return 2 * halls->side * (halls->side - 1) * lanes_of(halls);
}

static hall_grid create(site *place, bool has_windows) {
    const hall_grid halls = {
        .place = place, .side = site_value(place, "side"), .has_windows = has_windows};
    site_add_cells(place, halls.side * halls.side + hall_grid_passage_count(&halls));
    return halls;
}

hall_grid hall_grid_create(site *place) { return create(place, false); }
hall_grid hall_grid_create_with_windows(site *place) { return create(place, true); }

pt_vec3 hall_grid_centre(const hall_grid *halls, uint32_t hall) {
    const uint32_t x = hall % halls->side, y = hall / halls->side;
    return (pt_vec3){HALL_PITCH * x, HALL_PITCH * y, 0};
}

static uint32_t ring_hall(const hall_grid *halls, uint32_t stop) {
    const uint32_t margin = (halls->side - 3) / 2;
    return (margin + ring[stop].y) * halls->side + margin + ring[stop].x;
}

heading hall_grid_exit(const hall_grid *halls, uint32_t hall) {
    for (uint32_t stop = 0; stop < RING_HALLS; stop++)
        if (ring_hall(halls, stop) == hall)
            return heading_opposite(ring[(stop + 1) % RING_HALLS].entrance);
    return EAST;
}

// The wall between two halls is a link. Those that lead east come first. Negative if there is none.
static int link_at(const hall_grid *halls, uint32_t hall, heading wall) {
    const int side = (int)halls->side, x = (int)hall % side, y = (int)hall / side;
    const bool along_x = wall == EAST || wall == WEST;
    const int step = (along_x ? x : y) - (wall == WEST || wall == SOUTH);
    if (step < 0 || step >= side - 1) return -1;
    return (along_x ? y : side + x) * (side - 1) + step;
}

// The hall to the west or south of a link.
static uint32_t hall_before(const hall_grid *halls, uint32_t link) {
    const uint32_t side = halls->side, line = link / (side - 1), step = link % (side - 1);
    return line < side ? line * side + step : step * side + line - side;
}

passage hall_grid_passage(const hall_grid *halls, uint32_t index) {
    const uint32_t link = index / lanes_of(halls), lane = index % lanes_of(halls);
    passage way = {.index = index,
                   .along = link < halls->side * (halls->side - 1) ? EAST : NORTH,
                   .is_window = lane > 0,
                   .walk_frame = -1};
    way.centre = vec3_add_scaled(hall_grid_centre(halls, hall_before(halls, link)),
                                 heading_vector(way.along), HALL_PITCH / 2.0);
    if (way.is_window)
        way.centre = vec3_add_scaled(way.centre, heading_vector(way.along == EAST ? NORTH : EAST),
                                     lane == 1 ? FLANK_OFFSET : -FLANK_OFFSET);
    for (uint32_t i = 0; i < RING_HALLS && !way.is_window; i++)
        if (link_at(halls, ring_hall(halls, i), ring[i].entrance) == (int)link)
            way.walk_frame = (int)i * FRAMES_PER_HALL;
    return way;
}

static chamber passage_chamber(const hall_grid *halls, const passage *way) {
    chamber room = passage_create(halls->place, halls->side * halls->side + way->index, way->centre,
                                  way->along);
    if (way->is_window) room.bounds.low.z = 0.75;
    return room;
}

static void build_hall(const hall_grid *halls, uint32_t index) {
    chamber hall = hall_create(halls->place, index, hall_grid_centre(halls, index));
    for (heading wall = EAST; wall < HEADING_COUNT; wall++) {
        const int link = link_at(halls, index, wall);
        for (uint32_t lane = 0; link >= 0 && lane < lanes_of(halls); lane++) {
            const passage way = hall_grid_passage(halls, (uint32_t)link * lanes_of(halls) + lane);
            const chamber beyond = passage_chamber(halls, &way);
            opening *gap = chamber_open(&hall, wall, beyond.bounds, beyond.cell);
            if (wall == way.along && halls->fit_passage) halls->fit_passage(&way, gap);
        }
    }
    if (halls->fit_hall) halls->fit_hall(halls, &hall);
    chamber_build(halls->place, &hall);
    hall_add_pillars(halls->place, &hall);
}

static void build_passage(const hall_grid *halls, uint32_t index) {
    const passage way = hall_grid_passage(halls, index);
    const uint32_t before = hall_before(halls, index / lanes_of(halls));
    chamber room = passage_chamber(halls, &way);
    chamber_open(&room, way.along, room.bounds, before + (way.along == EAST ? 1 : halls->side));
    opening *gap = chamber_open(&room, heading_opposite(way.along), room.bounds, before);
    if (halls->fit_passage) halls->fit_passage(&way, gap);
    chamber_build(halls->place, &room);
}

void hall_grid_build(const hall_grid *halls) {
    for (uint32_t i = 0; i < halls->side * halls->side; i++) build_hall(halls, i);
    for (uint32_t i = 0; i < hall_grid_passage_count(halls); i++) build_passage(halls, i);
}

pt_camera hall_grid_camera(const hall_grid *halls, uint32_t frame) {
    const uint32_t at = frame / FRAMES_PER_HALL;
    const hall_crossing crossing = {.centre = hall_grid_centre(halls, ring_hall(halls, at)),
                                    .entrance = ring[at].entrance,
                                    .exit = hall_grid_exit(halls, ring_hall(halls, at))};
    return hall_camera(halls->place, &crossing, frame);
}

void hall_grid_add_walk(const hall_grid *halls) {
    for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++)
        scene_add_frame(halls->place->builder,
                        &(scene_frame){.camera = hall_grid_camera(halls, frame)});
}
