#include "scenes/tours/view.h"

#include "scenes/vector.h"

enum {
    VIEW_RAYS = 36,
    VIEW_SPREAD = 3, // Rays to either side of a view's middle that count for it.
};

static pt_vec3 direction_of(double yaw, double pitch) {
    return camera_axes_of(&(pt_camera){.yaw = yaw, .pitch = pitch}).forward;
}

// The square root keeps one long sight line from outweighing a wall that fills the rest of the
// view.
pt_camera view_choose(pt_vec3 position, pt_vec3 travel, random_source *random,
                      depth_function *depth_towards, void *context) {
    const double climb = atan2_degrees(travel.z, sqrt(travel.x * travel.x + travel.y * travel.y));
    pt_camera camera = {.position = position, .fov = 90};
    camera.pitch = 0.3 * climb + random_between(random, -8, 8);
    const double first_yaw = random_between(random, 0, 360.0 / VIEW_RAYS);

    double depths[VIEW_RAYS];
    for (int i = 0; i < VIEW_RAYS; i++) {
        const pt_vec3 direction = direction_of(first_yaw + 360.0 * i / VIEW_RAYS, camera.pitch / 2);
        depths[i] = sqrt(depth_towards(context, direction));
    }
    double best_score = -1;
    for (int i = 0; i < VIEW_RAYS; i++) {
        const double yaw = first_yaw + 360.0 * i / VIEW_RAYS;
        double score = depths[i];
        for (int k = -VIEW_SPREAD; k <= VIEW_SPREAD; k++)
            score += depths[(i + k + VIEW_RAYS) % VIEW_RAYS];
        score *= 1 + 0.2 * vec3_dot(direction_of(yaw, 0), vec3_normalize(travel));
        score *= random_between(random, 0.9, 1);
        if (score <= best_score) continue;
        best_score = score;
        camera.yaw = yaw;
    }
    return camera;
}
