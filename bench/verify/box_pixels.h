// Decides pixel by pixel whether a box is visible, for judging the visibility query.
#pragma once

#include "bench/geometry/pinhole.h"

// Whether some pixel's ray enters the box before its depth. Knows nothing of mirrors and teleports.
bool box_has_pixel(const pinhole *viewer, const pt_target *picture, const pt_aabb *box);
