// A camera path for a world that came without one.
#pragma once

#include "scenes/builder/builder.h"

enum { TOUR_FRAMES = 64 };

// A walk by way of wide and cramped places. The straight line from each camera to the next
// crosses no wall. `world` is the compiled `desc`. The result depends only on the arguments.
pt_status tour_plan(const pt_world_desc *desc, const pt_world *world, const scene_tour_hints *hints,
                    pt_camera cameras[TOUR_FRAMES], pt_error *err);
