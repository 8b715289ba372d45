// A camera path for a scene that came without one.
#pragma once

#include "scenes/model/scene.h"
#include "scenes/tours/hints.h"

enum {
    TOUR_FRAMES = 64,
    TOUR_START_BONUS = 3, // Another part of a world must be this many times the start's to win.
};

// The straight line from each camera to the next crosses no wall. The result depends only on the
// arguments, and for a soup not on its cells.
pt_status tour_plan(const scene *toured, const scene_tour_hints *hints,
                    pt_camera cameras[TOUR_FRAMES], pt_error *err);
