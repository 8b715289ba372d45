// A camera that flies through openings, teleports and mirrors, and slides along walls.
#pragma once

#include "bench/geometry/surface.h"

typedef struct flight {
    const scene *source;
    const surface_set *surfaces; // Their pose says which doors are open.
    pt_camera camera;
    bool mirrored; // After an odd number of mirrors, the picture is to be shown flipped.
} flight;

// Both take directions as the user sees them: right is right also when `mirrored`.
void flight_turn(flight *self, double degrees_right, double degrees_up);
// x is forward, y is to the right and z is the world's up. The camera stays in a cell.
void flight_move(flight *self, pt_vec3 by);

// The height of the camera's cell, as a measure of the world's scale.
double flight_headroom(const flight *self);
