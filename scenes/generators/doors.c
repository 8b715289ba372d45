#include "scenes/base/failure.h"
#include "scenes/generators/estate.h"
#include "scenes/tours/tour.h"

#include <stdlib.h>

enum { FRAMES_OF_WARNING = 3 };

static void fit_passage(const passage *way, opening *gap) {
    gap->kind = PT_DOOR;
    gap->door = way->index;
    gap->picture = SURFACE_DOOR;
}

// Each door keeps a rhythm of its own, but none is shut when the walk comes by.
static bool is_open(const estate *grounds, uint32_t door, uint32_t frame) {
    const int passed_at = estate_passage(grounds, door).walk_frame;
    const uint32_t wait = ((uint32_t)passed_at + TOUR_FRAMES - frame) % TOUR_FRAMES;
    if (passed_at >= 0 && (wait <= FRAMES_OF_WARNING || wait == TOUR_FRAMES - 1)) return true;
    random_source random = site_random(grounds->place, TOPIC_LAYOUT, door);
    const uint32_t period = 2 + random_below(&random, 6);
    return (frame + random_below(&random, TOUR_FRAMES)) / period % 2;
}

static pt_status build(site *place, pt_error *err) {
    estate grounds = estate_create(place);
    grounds.fit_passage = fit_passage;
    const uint32_t count = estate_passage_count(&grounds);
    scene_door_state *shut = calloc(count, sizeof *shut);
    if (!shut) return fail_no_memory(err);
    for (uint32_t door = 0; door < count; door++)
        scene_add_door(place->builder, &(pt_door){.open = true});
    estate_build(&grounds);

    for (uint32_t index = 0; index < TOUR_FRAMES; index++) {
        scene_frame frame = {.camera = estate_camera(&grounds, index), .doors = shut};
        for (uint32_t door = 0; door < count; door++)
            if (!is_open(&grounds, door, index)) shut[frame.door_count++].door = door;
        scene_add_frame(place->builder, &frame);
    }
    free(shut);
    return PT_OK;
}

const generator doors_generator = {
    "doors",
    "halls whose doors open and shut along the path",
    {ESTATE_SIDE_PARAMETER(128)},
    build,
};
