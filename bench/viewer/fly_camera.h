// A camera that flies through openings, teleports and mirrors, and slides along walls.
// Nothing in a mesh stops it.
#pragma once

#include "bench/geometry/surface.h"

typedef struct fly_camera {
    const scene *source;
    const surface_set *surfaces; // Their pose says which doors are open.
    pt_camera camera;
    bool mirrored; // After an odd number of mirrors, the picture is to be shown flipped.
} fly_camera;

// Both take directions as the user sees them: right is right also when `mirrored`.
void fly_camera_turn(fly_camera *self, double degrees_right, double degrees_up);
// x is forward, y is to the right and z is the world's up. The camera stays in a cell.
void fly_camera_move(fly_camera *self, pt_vec3 by);

// In units a second, to suit the world's scale.
double fly_camera_natural_speed(const fly_camera *self);
