// A tour on foot, planned from polygons alone, so that it does not depend on the cells.
#pragma once

#include "scenes/geometry/polygon.h"
#include "scenes/tours/tour.h"

// Walks on the floors within `bounds`, at hints->eye_height. *is_planned is false if there is no
// floor worth a walk. False if out of memory.
bool walk_plan(const scene_soup *soup, bounding_box bounds, const scene_tour_hints *hints,
               pt_camera cameras[TOUR_FRAMES], bool *is_planned);
