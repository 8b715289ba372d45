#include "bench/geometry/pinhole.h"

#include "scenes/vector.h"

pinhole pinhole_at(pt_vec3 eye, const pt_camera *camera, pt_size size) {
    const camera_axes axes = camera_axes_of(camera);
    const double half_angle = (camera->fov == 0 ? 90 : camera->fov) / 2;
    return (pinhole){
        .eye = eye,
        .right = axes.right,
        .down = vec3_scale(axes.up, -1),
        .forward = axes.forward,
        .heading = {cos_degrees(camera->yaw), sin_degrees(camera->yaw), 0},
        .focal_length = size.width / 2.0 * cos_degrees(half_angle) / sin_degrees(half_angle),
        .size = size,
    };
}

pinhole pinhole_with_intrinsics(const pinhole *centred, const pt_pinhole *intrinsics) {
    const double across = ((centred->size.width - 1) / 2.0 - intrinsics->cx) / intrinsics->fx;
    const double below = ((centred->size.height - 1) / 2.0 - intrinsics->cy) / intrinsics->fy;
    pinhole result = *centred;
    result.focal_length = intrinsics->fx;
    result.down = vec3_scale(centred->down, intrinsics->fx / intrinsics->fy);
    result.forward = vec3_add_scaled(vec3_add_scaled(centred->forward, centred->right, across),
                                     centred->down, below);
    return result;
}

bool pinhole_of_camera(const pt_world *world, const pt_camera *camera, pt_size size, pinhole *out) {
    pt_location location;
    if (!pt_world_locate(world, camera->position, &location)) return false;
    *out = pinhole_at(location.eye, camera, size);
    return true;
}

pinhole pinhole_transformed(const pinhole *viewer, const pt_transform *motion) {
    pinhole moved = *viewer;
    moved.eye = transform_point(motion, viewer->eye);
    moved.right = transform_direction(motion, viewer->right);
    moved.down = transform_direction(motion, viewer->down);
    moved.forward = transform_direction(motion, viewer->forward);
    moved.heading = transform_direction(motion, viewer->heading);
    return moved;
}

pt_vec3 pinhole_ray(const pinhole *viewer, double x, double y) {
    const double across = (x - viewer->size.width / 2.0) / viewer->focal_length;
    const double below = (y - viewer->size.height / 2.0) / viewer->focal_length;
    return vec3_add_scaled(vec3_add_scaled(viewer->forward, viewer->right, across), viewer->down,
                           below);
}
