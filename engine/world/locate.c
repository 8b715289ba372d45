// Finds the cell that holds a point.
#include "engine/world/build.h"

// Each face keeps the eye at this fraction of its distance from the cell's middle.
static const double EYE_MARGIN = 1e-4;

double pt_clearance(const pt_world *world, uint32_t cell, pt_vec3 point) {
    const pt_range faces = world->cells[cell].faces;
    double clearance = INFINITY;
    for (uint32_t i = 0; i < faces.count; i++) {
        const pt_surface *surface = &world->surfaces[faces.first + i];
        if (dot(surface->normal, surface->normal) > 0)
            clearance = lesser(clearance, pt_height_above(surface, point));
    }
    return clearance;
}

static pt_vec3 moved_off_faces(const pt_world *world, uint32_t cell, pt_vec3 point) {
    const pt_range faces = world->cells[cell].faces;
    const pt_vec3 middle = world->volumes[cell].middle;
    double fraction = 0;
    for (uint32_t i = 0; i < faces.count; i++) {
        const pt_surface *surface = &world->surfaces[faces.first + i];
        const double height = pt_height_above(surface, point);
        const double room = pt_height_above(surface, middle);
        if (room > 0 && height < EYE_MARGIN * room)
            fraction = greater(fraction, (EYE_MARGIN * room - height) / (room - height));
    }
    return mul_add(point, sub(middle, point), fraction);
}

bool pt_world_locate(const pt_world *world, pt_vec3 point, pt_location *out) {
    pt_bvh_query query = pt_bvh_search(world->cell_tree, (pt_bounds){point, point});
    uint32_t best = UINT32_MAX;
    double best_clearance = -INFINITY;
    for (uint32_t cell; pt_bvh_next(&query, &cell);) {
        const double clearance = pt_clearance(world, cell, point);
        if (clearance < -world->volumes[cell].tolerance) continue;
        if (clearance > best_clearance || (clearance == best_clearance && cell < best)) {
            best = cell;
            best_clearance = clearance;
        }
    }
    if (best == UINT32_MAX) return false;
    *out = (pt_location){best, moved_off_faces(world, best, point)};
    return true;
}
