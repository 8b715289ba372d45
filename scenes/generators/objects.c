// A cart runs to and fro through each passage, below the eye, and a fan flies through it above.
// Both are longer than the passage, so they span up to three cells.
#include "scenes/base/failure.h"
#include "scenes/generators/hall_grid.h"
#include "scenes/generators/props.h"
#include "scenes/tours/tour.h"

#include <stdlib.h>

enum { OBJECTS_PER_PASSAGE = 2, FAN_BLADES = 5 };

static void add_block(site *place, uint32_t object, prop block) {
    block.list = (owner){OWNER_OBJECT, object};
    block.light = 1;
    prop_add_block(place, &block, PROP_CLOSED);
}

static void model_cart(site *place, uint32_t object) {
    add_block(place, object,
              (prop){.base = {0, 0, 0.25},
                     .size = {2.4, 1, 0.1},
                     .covering = SURFACE_PLANKS,
                     .tiled = true});
    for (uint32_t i = 0; i < 4; i++)
        add_block(place, object,
                  (prop){.base = {i & 1 ? 0.9 : -0.9, i & 2 ? 0.4 : -0.4, 0.01},
                         .size = {0.3, 0.1, 0.23},
                         .covering = SURFACE_METAL});
    for (uint32_t i = 0; i < 3; i++)
        add_block(place, object,
                  (prop){.base = {0.8 * i - 0.8, 0, 0.36},
                         .size = {0.6, 0.6, 0.5 + 0.15 * (i % 2)},
                         .yaw = 14.0 * i - 10,
                         .covering = SURFACE_CRATE});
}

static void model_fan(site *place, uint32_t object) {
    add_block(place, object,
              (prop){.base = {0, 0, -0.15}, .size = {0.3, 0.3, 0.3}, .covering = SURFACE_METAL});
    for (uint32_t i = 0; i < FAN_BLADES; i++) {
        const double yaw = 360.0 * i / FAN_BLADES;
        add_block(place, object,
                  (prop){.base = {0.65 * cos_degrees(yaw), 0.65 * sin_degrees(yaw), -0.02},
                         .size = {0.8, 0.28, 0.04},
                         .yaw = yaw,
                         .covering = SURFACE_CLOTH});
    }
}

static bool is_cart(uint32_t object) { return object % OBJECTS_PER_PASSAGE == 0; }

static pt_transform placement_at(const hall_grid *halls, uint32_t object, uint32_t frame) {
    const passage way = hall_grid_passage(halls, object / OBJECTS_PER_PASSAGE);
    random_source random = site_random(halls->place, TOPIC_LAYOUT, object);
    const double speed = random_between(&random, 10, 25);
    const double angle = random_between(&random, 0, 360) + speed * frame;
    pt_vec3 position =
        vec3_add_scaled(way.centre, heading_vector(way.along), 3.5 * sin_degrees(angle));
    pt_transform turn = transform_rotation((pt_vec3){0, 0, 1}, heading_yaw(way.along));
    if (!is_cart(object)) {
        position.z = 2.6;
        const pt_transform spin = transform_rotation((pt_vec3){0, 0, 1}, 2 * angle);
        const pt_transform tilt = transform_rotation((pt_vec3){1, 0, 0}, 20 * cos_degrees(angle));
        turn = transform_compose(&tilt, &spin);
    }
    const pt_transform shift = transform_translation(position);
    return transform_compose(&shift, &turn);
}

static pt_status build(site *place, pt_error *err) {
    const hall_grid halls = hall_grid_create(place);
    const uint32_t count = OBJECTS_PER_PASSAGE * hall_grid_passage_count(&halls);
    scene_object_state *states = calloc(count, sizeof *states);
    if (!states) return fail_no_memory(err);
    hall_grid_build(&halls);
    for (uint32_t object = 0; object < count; object++) {
        const pt_transform placement = placement_at(&halls, object, 0);
        scene_add_object(place->builder, NULL, &placement);
        (is_cart(object) ? model_cart : model_fan)(place, object);
    }

    for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++) {
        for (uint32_t object = 0; object < count; object++)
            states[object] = (scene_object_state){object, placement_at(&halls, object, frame)};
        scene_add_frame(place->builder, &(scene_frame){.camera = hall_grid_camera(&halls, frame),
                                                       .objects = states,
                                                       .object_count = count});
    }
    free(states);
    return PT_OK;
}

const generator objects_generator = {
    "objects",
    "carts and fans that move through doorways, spanning cells",
    {HALL_GRID_SIDE_PARAMETER(64)},
    build,
};
