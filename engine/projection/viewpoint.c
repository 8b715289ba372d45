#include "engine/projection/viewpoint.h"

typedef struct angle {
    double sine, cosine;
} angle;

// libm's last bit differs between CPUs. This uses basic operations, and is exact at right angles.
static angle angle_of(double degrees) {
    const double turn = fmod(degrees, 360), quarters = round(turn / 90);
    const double x = (turn - 90 * quarters) * (M_PI / 180);
    double sine = 1, cosine = 1;
    for (int n = 16; n > 0; n -= 2) {
        sine = 1 - sine * x * x / (n * (n + 1));
        cosine = 1 - cosine * x * x / (n * (n - 1));
    }
    sine *= x;
    const angle by_quarter[] = {{sine, cosine}, {cosine, -sine}, {-sine, -cosine}, {-cosine, sine}};
    return by_quarter[((int)quarters + 4) % 4];
}

static pt_vec3 rotated_toward(pt_vec3 from, pt_vec3 toward, double cosine, double sine) {
    return mul_add(scaled(from, cosine), toward, sine);
}

pt_viewpoint pt_viewpoint_from(const pt_camera *camera, pt_vec3 eye, pt_size size) {
    const angle yaw = angle_of(camera->yaw), pitch = angle_of(camera->pitch);
    const angle roll = angle_of(camera->roll);
    const angle half_fov = angle_of(camera->fov == 0 ? 45 : camera->fov / 2);
    const pt_vec3 heading = {yaw.cosine, yaw.sine, 0}, level_right = {yaw.sine, -yaw.cosine, 0};
    const pt_vec3 forward = rotated_toward(heading, (pt_vec3){0, 0, 1}, pitch.cosine, pitch.sine);
    const pt_vec3 level_down = cross(forward, level_right);
    const pt_vec3 right = rotated_toward(level_right, level_down, roll.cosine, roll.sine);
    const pt_vec3 down = rotated_toward(level_down, level_right, roll.cosine, -roll.sine);
    const double focal = size.width / 2.0 * half_fov.cosine / half_fov.sine;
    const double middle_x = (size.width - 1) / 2.0, middle_y = (size.height - 1) / 2.0;
    return (pt_viewpoint){
        .eye = eye,
        .to_x = mul_add(scaled(right, focal), forward, middle_x),
        .to_y = mul_add(scaled(down, focal), forward, middle_y),
        .to_w = forward,
        .ray_x = scaled(right, 1 / focal),
        .ray_y = scaled(down, 1 / focal),
        .ray_origin = mul_add(mul_add(forward, right, -middle_x / focal), down, -middle_y / focal),
        .heading = heading,
        .winding = -1,
        .size = size,
    };
}

pt_viewpoint pt_viewpoint_through(const pt_viewpoint *viewpoint, const pt_world *world,
                                  uint32_t face) {
    const pt_surface *opening = &world->surfaces[face];
    const pt_transform *teleport = world->teleports[face];
    const pt_vec3 normal = opening->normal;
    pt_viewpoint next = *viewpoint;
    pt_vec3 *const directions[] = {&next.to_x,  &next.to_y,       &next.to_w,   &next.ray_x,
                                   &next.ray_y, &next.ray_origin, &next.heading};
    for (size_t i = 0; i < sizeof directions / sizeof directions[0]; i++) {
        const pt_vec3 direction = *directions[i];
        *directions[i] = teleport ? transform_direction(teleport, direction)
                                  : mul_add(direction, normal, -2 * dot(direction, normal));
    }
    next.eye = teleport
                   ? transform_point(teleport, viewpoint->eye)
                   : mul_add(viewpoint->eye, normal, -2 * pt_height_above(opening, viewpoint->eye));
    if (!teleport) next.winding = -viewpoint->winding;
    next.bounces++;
    next.entrance_normal = teleport ? transform_direction(teleport, normal) : normal;
    next.entrance = pt_inverse_depth_of(viewpoint, opening, 1 - PT_DEPTH_BIAS);
    return next;
}

pt_vec3 pt_sprite_right(const pt_viewpoint *viewpoint) {
    const pt_vec3 right = {viewpoint->heading.y, -viewpoint->heading.x, 0};
    const double size = length(right);
    return size > 1e-9 ? scaled(right, 1 / size) : (pt_vec3){1, 0, 0};
}
