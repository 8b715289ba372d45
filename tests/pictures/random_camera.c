#include "scenes/vector.h"
#include "tests/pictures/random_world.h"

#define PICK(rng, ...)                                                                             \
    ((const double[]){                                                                             \
        __VA_ARGS__})[random_below(rng, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))]

static const pt_polygon *random_face(const pt_world_desc *desc, pt_range faces,
                                     random_source *rng) {
    return &desc->polygons[faces.first + random_below(rng, faces.count)];
}

// A corner, a point on an edge, or one within.
static pt_vec3 random_point_of(const pt_polygon *face, random_source *rng) {
    const uint32_t corner = random_below(rng, face->point_count);
    const double anywhere = random_unit(rng);
    const double along = PICK(rng, 0, 0.5, anywhere);
    const double inward = PICK(rng, 0, 0, 0.5, 1);
    const pt_vec3 on_edge =
        vec3_lerp(face->points[corner], face->points[(corner + 1) % face->point_count], along);
    return vec3_lerp(on_edge, polygon_mean_point(face->points, face->point_count), inward);
}

static void look_along(pt_camera *camera, pt_vec3 direction) {
    camera->yaw = atan2_degrees(direction.y, direction.x);
    camera->pitch = atan2_degrees(direction.z, vec3_length((pt_vec3){direction.x, direction.y, 0}));
}

static void turn(pt_camera *camera, const pt_polygon *face, pt_vec3 normal, random_source *rng) {
    switch (random_below(rng, 6)) {
    case 0: look_along(camera, vec3_scale(normal, PICK(rng, -1, 1))); break;
    case 1: look_along(camera, vec3_sub(face->points[1], face->points[0])); break;
    case 2:
        camera->yaw = 45.0 * random_below(rng, 8);
        camera->pitch = PICK(rng, 0, 0, 0, 45, 90, -90);
        break;
    default:
        camera->yaw = random_between(rng, -180, 180);
        camera->pitch = random_between(rng, -90, 90);
    }
    const double any_roll = random_between(rng, -180, 180), any_fov = random_between(rng, 1, 170);
    camera->roll = PICK(rng, 0, 0, 45, 90, any_roll, any_roll);
    camera->fov = PICK(rng, 90, 90, 90, 1, 170, any_fov, any_fov);
}

pt_camera random_camera(const scene *world, random_source *rng) {
    const pt_world_desc *desc = &world->desc;
    for (;;) {
        const pt_range faces = desc->cells[random_below(rng, desc->cell_count)].faces;
        const pt_polygon *face = random_face(desc, faces, rng);
        const pt_vec3 normal = vec3_normalize(polygon_area_vector(face->points, face->point_count));
        pt_camera camera = {.position = random_point_of(face, rng)};
        if (random_below(rng, 3) == 0) {
            const pt_vec3 across = random_point_of(random_face(desc, faces, rng), rng);
            camera.position = vec3_lerp(camera.position, across, 0.5);
        }
        camera.position =
            vec3_add_scaled(camera.position, normal, PICK(rng, 0, 0, 1e-6, -1e-6, 1e-3, -1e-3));
        turn(&camera, face, normal, rng);
        pt_location location;
        if (pt_world_locate(world->world, camera.position, &location)) return camera;
    }
}
