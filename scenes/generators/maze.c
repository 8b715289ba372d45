// Halls on a lattice, joined by passages into a tree. Hall h of a wing is its cell 2h, and the
// passage that leads from it towards the root is cell 2h + 1. The root's passage ends at a shut
// door into the next wing.
#include "scenes/base/failure.h"
#include "scenes/generators/chamber.h"

#include <stdlib.h>
#include <string.h>

enum { PITCH = 7, UNREACHED = HEADING_COUNT, NO_HALL = INT32_MAX };

typedef struct maze {
    site *place;
    uint32_t halls, side, wings, panels;
    uint32_t wing;  // The one being built.
    uint8_t *exits; // For each hall, the heading towards the root.
} maze;

static uint32_t root_of(const maze *plan) { return plan->side - 1; }

static uint32_t neighbour_of(const maze *plan, uint32_t hall, heading way) {
    const uint32_t x = hall % plan->side;
    if ((way == EAST && x + 1 == plan->side) || (way == WEST && x == 0)) return NO_HALL;
    const uint32_t found[] = {hall + 1, hall + plan->side, hall - 1, hall - plan->side};
    return found[way] < plan->halls ? found[way] : NO_HALL;
}

// Depth first. Going straight on when it can gives longer views than a plain random walk.
static void carve(maze *plan) {
    random_source random = site_random(plan->place, TOPIC_LAYOUT, plan->wing);
    memset(plan->exits, UNREACHED, plan->halls);
    uint32_t hall = root_of(plan);
    plan->exits[hall] = EAST;
    while (hall != NO_HALL) {
        heading choices[2 * HEADING_COUNT];
        uint32_t count = 0;
        for (heading way = EAST; way < HEADING_COUNT; way++) {
            const uint32_t next = neighbour_of(plan, hall, way);
            if (next == NO_HALL || plan->exits[next] != UNREACHED) continue;
            choices[count++] = way;
            if (heading_opposite(way) == plan->exits[hall]) choices[count++] = way;
        }
        const heading way = count ? choices[random_below(&random, count)] : plan->exits[hall];
        hall = neighbour_of(plan, hall, way);
        if (count) plan->exits[hall] = (uint8_t)heading_opposite(way);
    }
}

static uint32_t cell_of(const maze *plan, uint32_t wing, uint32_t hall) {
    return 2 * (wing * plan->halls + hall);
}

static pt_vec3 centre_of(const maze *plan, uint32_t wing, uint32_t hall) {
    const uint32_t x = wing * plan->side + hall % plan->side, y = hall / plan->side;
    return (pt_vec3){PITCH * (double)x, PITCH * (double)y, 0};
}

static box hall_box(const maze *plan, uint32_t wing, uint32_t hall) {
    random_source random = site_random(plan->place, TOPIC_ROOM, cell_of(plan, wing, hall));
    const double half_x = 1.75 + 0.25 * random_below(&random, 7);
    const double half_y = 1.75 + 0.25 * random_below(&random, 7);
    return box_around(centre_of(plan, wing, hall), half_x, half_y,
                      3 + 0.5 * random_below(&random, 3));
}

static box passage_box(const maze *plan, uint32_t wing, uint32_t hall, heading way) {
    const box from = hall_box(plan, wing, hall);
    const uint32_t next = neighbour_of(plan, hall, way);
    const box to = next == NO_HALL ? hall_box(plan, wing + 1, 0) : hall_box(plan, wing, next);
    box passage = box_around(centre_of(plan, wing, hall), 1, 1, 2.5);
    if (way == EAST || way == WEST) {
        passage.low.x = fmin(from.high.x, to.high.x);
        passage.high.x = fmax(from.low.x, to.low.x);
    } else {
        passage.low.y = fmin(from.high.y, to.high.y);
        passage.high.y = fmax(from.low.y, to.low.y);
    }
    return passage;
}

static void make_door(opening *gap, uint32_t door) {
    gap->kind = PT_DOOR;
    gap->door = door;
    gap->picture = SURFACE_DOOR;
}

static chamber furnished(const maze *plan, uint32_t cell, box bounds) {
    return (chamber){.cell = cell,
                     .bounds = bounds,
                     .decor = decor_choose(plan->place, cell / 4, cell / 2),
                     .panels = plan->panels};
}

static void build_hall(const maze *plan, uint32_t hall) {
    const uint32_t wing = plan->wing;
    chamber room = furnished(plan, cell_of(plan, wing, hall), hall_box(plan, wing, hall));
    for (heading way = EAST; way < HEADING_COUNT; way++) {
        const uint32_t next = neighbour_of(plan, hall, way);
        if (plan->exits[hall] == way)
            chamber_open(&room, way, passage_box(plan, wing, hall, way), room.cell + 1);
        else if (next != NO_HALL && plan->exits[next] == heading_opposite(way))
            chamber_open(&room, way, passage_box(plan, wing, hall, way),
                         cell_of(plan, wing, next) + 1);
    }
    if (hall == 0 && wing > 0)
        make_door(chamber_open(&room, WEST, passage_box(plan, wing - 1, root_of(plan), EAST),
                               cell_of(plan, wing - 1, root_of(plan)) + 1),
                  wing - 1);
    chamber_build(plan->place, &room);
}

static void build_passage(const maze *plan, uint32_t hall) {
    const uint32_t wing = plan->wing, cell = cell_of(plan, wing, hall);
    const heading way = plan->exits[hall];
    chamber passage = furnished(plan, cell + 1, passage_box(plan, wing, hall, way));
    passage.decor.walls = passage.decor.ceiling = SURFACE_ASHLAR;
    passage.decor.light *= 0.85f;
    chamber_open(&passage, heading_opposite(way), passage.bounds, cell);
    opening *far = chamber_open(&passage, way, passage.bounds, 0);
    if (hall != root_of(plan)) {
        far->target = cell_of(plan, wing, neighbour_of(plan, hall, way));
    } else if (wing + 1 < plan->wings) {
        far->target = cell_of(plan, wing + 1, 0);
        make_door(far, scene_add_door(plan->place->builder, &(pt_door){.open = false}));
    } else {
        far->kind = PT_WALL;
        far->picture = SURFACE_DOOR;
    }
    chamber_build(plan->place, &passage);
}

static pt_status build(site *place, pt_error *err) {
    maze plan = {.place = place,
                 .halls = (site_value(place, "rooms") + 1) / 2,
                 .wings = site_value(place, "wings"),
                 .panels = site_value(place, "panels")};
    plan.side = (uint32_t)ceil(sqrt(plan.halls));
    // A hall brings a passage, 14 rectangles and 4 openings.
    const uint64_t all_halls = (uint64_t)plan.halls * plan.wings;
    const pt_status status = site_check_size(all_halls * (14 * plan.panels + 4), err);
    if (status != PT_OK) return status;
    plan.exits = malloc(plan.halls);
    if (!plan.exits) return fail_no_memory(err);

    site_add_cells(place, 2 * plan.halls * plan.wings);
    for (; plan.wing < plan.wings; plan.wing++) {
        carve(&plan);
        for (uint32_t hall = 0; hall < plan.halls && !scene_builder_failed(place->builder);
             hall++) {
            build_hall(&plan, hall);
            build_passage(&plan, hall);
        }
    }
    free(plan.exits);
    site_start_tour(place, 0, 0);
    return PT_OK;
}

const generator maze_generator = {
    "maze",
    "halls and passages without cycles, and short views",
    {{"rooms", 400, 1, 3000000, "cells in a wing, rounded up to an even number"},
     {"wings", 1, 1, 10000, "mazes behind shut doors; the frames stay those of the first"},
     {"panels", 1, 1, 256, "polygons in each rectangle of wall, floor or ceiling"}},
    build,
};
