// What a generator or a level knows about where its tour should go.
#pragma once

#include <portaltile.h>

// Where the player of a game can be. The memory that it points to must outlast the tour's planning.
typedef struct player_rules {
    const pt_vec3 *spawn_points; // Of players and items. The first is the level's start.
    uint32_t spawn_count;        // 0 if there are no rules.
    double step_height;
    bool (*is_safe)(const void *context, pt_vec3 feet); // No lava or deep water.
    bool (*fits)(const void *context, pt_vec3 feet);    // Also among invisible walls.
    const void *context;
} player_rules;

typedef struct scene_tour_hints {
    uint64_t seed;
    bool has_start; // Keep to what can be reached from `start`, unless that is a small part.
    pt_vec3 start;
    double eye_height; // Above the floor. 0: fly through the middle of the cells.
    player_rules player;
} scene_tour_hints;
