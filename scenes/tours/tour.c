#include "scenes/tours/tour.h"

#include "scenes/base/arena.h"
#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/tours/cell_tour.h"
#include "scenes/tours/scale.h"
#include "scenes/tours/walk.h"
#include "scenes/vector.h"

// Circles a model from a little above. It starts south of it, where a Y-up file has its front.
static void orbit(const scene_soup *soup, pt_camera cameras[TOUR_FRAMES]) {
    const pt_vec3 centre = vec3_lerp(soup->low, soup->high, 0.5);
    const double radius = vec3_distance(centre, soup->high);
    for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++) {
        const double turn = 360.0 * frame / TOUR_FRAMES;
        pt_camera *camera = &cameras[frame];
        *camera =
            (pt_camera){.yaw = 90 + turn, .pitch = -20 - 10 * sin_degrees(2 * turn), .fov = 90};
        // At twice its radius, a sphere just fits the height of a 16:9 frame.
        camera->position = vec3_add_scaled(centre, camera_axes_of(camera).forward, -2 * radius);
    }
}

static bool tour_soup(const scene_soup *soup, scene_tour_hints hints,
                      pt_camera cameras[TOUR_FRAMES]) {
    soup_scale scale = {{soup->low, soup->high}, hints.eye_height};
    if (hints.eye_height == 0 && !soup_measure_scale(soup, &scale)) return false;
    hints.eye_height = scale.eye_height;
    bool is_planned = false;
    if (hints.eye_height > 0 && !walk_plan(soup, scale.built, &hints, cameras, &is_planned))
        return false;
    if (!is_planned) orbit(soup, cameras);
    return true;
}

// All that is in a walker's way.
typedef struct obstacle_list {
    ARRAY(pt_polygon) polygons;
    arena points;
    bounding_box bounds;
} obstacle_list;

// `placement` may be NULL.
static bool add_obstacles(obstacle_list *list, const pt_world_desc *desc, pt_range range,
                          const pt_transform *placement) {
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        pt_polygon polygon = desc->polygons[i];
        if (polygon.kind == PT_PORTAL && !polygon.teleport) continue;
        if (placement) {
            pt_vec3 *points = arena_allocate(&list->points, polygon.point_count, sizeof *points);
            if (!points) return false;
            for (uint32_t k = 0; k < polygon.point_count; k++)
                points[k] = transform_point(placement, polygon.points[k]);
            polygon.points = points;
        } else {
            const bounding_box box =
                polygon_bounds((convex_polygon){polygon.points, polygon.point_count});
            list->bounds = (bounding_box){vec3_min(list->bounds.low, box.low),
                                          vec3_max(list->bounds.high, box.high)};
        }
        if (!array_push(&list->polygons, polygon)) return false;
    }
    return true;
}

static bool walk_as_player(const scene *level, scene_tour_hints hints,
                           pt_camera cameras[TOUR_FRAMES], bool *is_planned) {
    const pt_world_desc *desc = &level->desc;
    ARRAY(pt_vec3) spawns = {0};
    bool has_memory = true;
    for (uint32_t i = 0; has_memory && i < hints.player.spawn_count; i++)
        if (pt_world_locate(level->world, hints.player.spawn_points[i], &(pt_location){0}))
            has_memory = array_push(&spawns, hints.player.spawn_points[i]);
    if (!spawns.count) return has_memory;
    hints.player.spawn_points = spawns.items;
    hints.player.spawn_count = (uint32_t)spawns.count;

    obstacle_list list = {.bounds = {spawns.items[0], spawns.items[0]}};
    for (uint32_t i = 0; has_memory && i < desc->cell_count; i++)
        has_memory = add_obstacles(&list, desc, desc->cells[i].faces, NULL) &&
                     add_obstacles(&list, desc, desc->cells[i].details, NULL);
    for (uint32_t i = 0; has_memory && i < desc->object_count; i++)
        has_memory =
            add_obstacles(&list, desc, desc->objects[i].polygons, &desc->objects[i].placement);
    const scene_soup soup = {.polygons = list.polygons.items,
                             .count = (uint32_t)list.polygons.count};
    has_memory = has_memory && walk_plan(&soup, list.bounds, &hints, cameras, is_planned);
    array_free(&list.polygons);
    arena_free(&list.points);
    array_free(&spawns);
    return has_memory;
}

static bool tour_cells(const scene *toured, const scene_tour_hints *hints,
                       pt_camera cameras[TOUR_FRAMES]) {
    bool is_planned = false;
    if (!walk_as_player(toured, *hints, cameras, &is_planned)) return false;
    return is_planned || cell_tour_plan(&toured->desc, toured->world, hints, cameras);
}

pt_status tour_plan(const scene *toured, const scene_tour_hints *hints,
                    pt_camera cameras[TOUR_FRAMES], pt_error *err) {
    const bool has_memory = toured->soup.count ? tour_soup(&toured->soup, *hints, cameras)
                                               : tour_cells(toured, hints, cameras);
    return has_memory ? PT_OK : fail_no_memory(err);
}
