// Draws a scene from above: horizontal sections through its cells, as an architect's plans.
#pragma once

#include "scenes/model/scene.h"

enum { FLOOR_PLAN_MAX_FLOORS = 64 };

typedef struct floor_heights {
    double items[FLOOR_PLAN_MAX_FLOORS]; // Where each section lies, from the bottom up.
    uint32_t count;                      // At least 1.
} floor_heights;

// A floor is a tall gap between heights at which much of the scene's surface is level.
floor_heights floor_plan_find_floors(const scene *source);

// Draws the sections side by side, in rows from the top left, with +X to the right and +Y up.
void floor_plan_draw(const scene *source, const floor_heights *floors, const pt_target *target);
