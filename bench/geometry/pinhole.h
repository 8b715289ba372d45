// A camera as vectors, for every renderer but the engine.
#pragma once

#include <portaltile.h>

typedef struct pinhole {
    pt_vec3 eye;
    pt_vec3 right, down, forward; // Unit vectors. In a mirror they are left-handed.
    pt_vec3 heading;              // (cos yaw, sin yaw, 0): what sprites stand square to.
    double focal_length;          // In pixels.
    pt_size size;
} pinhole;

pinhole pinhole_at(pt_vec3 eye, const pt_camera *camera, pt_size size);

// Takes fx, fy, cx and cy. The result's `down` and `forward` are stretched and sheared to give the
// right rays, which is all that the reference asks of them.
pinhole pinhole_with_intrinsics(const pinhole *centred, const pt_pinhole *intrinsics);

// For the peers, which draw from the engine's eye: the one that pt_world_locate gives. False if the
// camera is in no cell.
bool pinhole_of_camera(const pt_world *world, const pt_camera *camera, pt_size size, pinhole *out);

// The pinhole that sees directly what `viewer` sees through a teleport, or in a mirror whose motion
// is its reflection.
pinhole pinhole_transformed(const pinhole *viewer, const pt_transform *motion);

// The ray through a point of the screen, scaled to advance by 1 along `forward`. The centre of the
// top left pixel is (0.5, 0.5).
pt_vec3 pinhole_ray(const pinhole *viewer, double x, double y);
