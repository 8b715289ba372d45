// Whether a camera path goes through a wall, worked out without cells or portals.
#pragma once

#include "scenes/model/scene.h"

// The first frame whose camera cannot be reached from the one before, or 0 if there is none.
uint32_t first_frame_through_a_wall(const scene *toured);

bool line_crosses(const pt_polygon *wall, pt_vec3 from, pt_vec3 to);
