// A camera as vectors, for every renderer but the engine.
#pragma once

#include <portaltile.h>

typedef struct lens {
    pt_vec3 eye;
    pt_vec3 right, down, forward; // Unit vectors. In a mirror they are left-handed.
    pt_vec3 heading;              // (cos yaw, sin yaw, 0): what sprites stand square to.
    double focal_length;          // In pixels.
    pt_size size;
} lens;

// The eye is where pt_world_locate puts it. False if the camera is in no cell.
bool lens_of_camera(const pt_world *world, const pt_camera *camera, pt_size size, lens *out);

// The lens that sees directly what `viewer` sees through a teleport, or in a mirror whose motion
// is its reflection.
lens lens_moved(const lens *viewer, const pt_transform *motion);

// The ray through a point of the screen, scaled to advance by 1 along `forward`. The centre of the
// top left pixel is (0.5, 0.5).
pt_vec3 lens_ray(const lens *viewer, double x, double y);
