#include "scenes/base/failure.h"
#include "scenes/generators/hall_grid.h"
#include "scenes/tours/tour.h"

#include <stdlib.h>

enum { FRAMES_OF_WARNING = 3 };

static void fit_passage(const passage *way, opening *gap) {
    gap->kind = PT_DOOR;
    gap->door = way->index;
    gap->picture = SURFACE_DOOR;
}

// Each door keeps a rhythm of its own, but none is shut when the walk comes by.
static bool is_open(const hall_grid *halls, uint32_t door, uint32_t frame) {
    const int passed_at = hall_grid_passage(halls, door).walk_frame;
    const uint32_t wait = ((uint32_t)passed_at + TOUR_FRAMES - frame) % TOUR_FRAMES;
    if (passed_at >= 0 && (wait <= FRAMES_OF_WARNING || wait == TOUR_FRAMES - 1)) return true;
    random_source random = site_random(halls->place, TOPIC_LAYOUT, door);
    const uint32_t period = 2 + random_below(&random, 6);
    return (frame + random_below(&random, TOUR_FRAMES)) / period % 2;
}

static pt_status build(site *place, pt_error *err) {
    hall_grid halls = hall_grid_create(place);
    halls.fit_passage = fit_passage;
    const uint32_t count = hall_grid_passage_count(&halls);
    scene_door_state *shut = calloc(count, sizeof *shut);
    if (!shut) return fail_no_memory(err);
    for (uint32_t door = 0; door < count; door++)
        scene_add_door(place->builder, &(pt_door){.open = true});
    hall_grid_build(&halls);

    for (uint32_t index = 0; index < TOUR_FRAMES; index++) {
        scene_frame frame = {.camera = hall_grid_camera(&halls, index), .doors = shut};
        for (uint32_t door = 0; door < count; door++)
            if (!is_open(&halls, door, index)) shut[frame.door_count++].door = door;
        scene_add_frame(place->builder, &frame);
    }
    free(shut);
    return PT_OK;
}

const generator doors_generator = {
    "doors",
    "halls whose doors open and shut along the path",
    {HALL_GRID_SIDE_PARAMETER(128)},
    build,
};
