#include "bench/verify/cracks.h"

#include "scenes/vector.h"

typedef struct crack_search {
    const tracer *with;
    const view *from;
    pt_vec3 direction;  // A unit vector.
    double first, last; // The distances from the eye at which the ray starts and ends.
    double drift;       // As an angle, like the width in `found`.
    uint32_t last_surface, candidate;
    ray_cracks found;
} crack_search;

// The point of an edge that is nearest to the ray's line. All points are relative to the eye.
static pt_vec3 nearest_to_ray(pt_vec3 from, pt_vec3 to, pt_vec3 direction) {
    const pt_vec3 along = vec3_sub(to, from), across = vec3_cross(along, direction);
    const double span = vec3_dot(across, across);
    const double share = span > 0 ? -vec3_dot(vec3_cross(from, direction), across) / span : 0;
    return vec3_add_scaled(from, along, fmax(0, fmin(1, share)));
}

static bool visit_surface(void *visitor, uint32_t id) {
    crack_search *search = visitor;
    const pinhole *viewer = &search->from->pinhole;
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    const surface shape = surface_at(search->with->surfaces, id, viewer->heading, points);
    const uint32_t count = shape.point_count;
    const double crack =
        cell_table_crack_width(search->with->cells, id) + position_error(search->from, points[0]);
    // A ray at a shallow angle comes nearest to a surface's edge well behind where it hits it.
    const double last = id == search->last_surface ? INFINITY : search->last;
    for (uint32_t i = 0; i < count; i++) {
        const pt_vec3 nearest =
            nearest_to_ray(vec3_sub(points[i], viewer->eye),
                           vec3_sub(points[(i + 1) % count], viewer->eye), search->direction);
        const double distance = vec3_dot(nearest, search->direction);
        const double width = crack + search->drift * fabs(distance);
        if (vec3_length(vec3_cross(nearest, search->direction)) > width ||
            distance < search->first - width || distance > last + width)
            continue;
        search->found.width = fmax(search->found.width, width / fmax(distance, width));
        search->found.in_cell |= shape.role == SURFACE_FACE;
        search->found.at_candidate |= id == search->candidate;
    }
    return false;
}

ray_cracks cracks_on_ray(const tracer *with, const ray_search *ray, uint32_t last_surface,
                         uint32_t candidate) {
    const pinhole *viewer = &ray->from->pinhole;
    const pt_vec3 through_pixel = pinhole_ray(viewer, ray->first.x, ray->first.y);
    const double stretch = vec3_length(through_pixel);
    crack_search search = {
        .with = with,
        .from = ray->from,
        .direction = vec3_normalize(through_pixel),
        .first = stretch * ray_start(ray),
        .drift = float_drift(viewer) / (viewer->focal_length * stretch),
        .last_surface = last_surface,
        .candidate = candidate,
        .last = stretch / ray->inverse_depth[0],
    };
    ray_search all = *ray;
    all.visit = visit_surface;
    all.visitor = &search;
    surface_tree_search_ray(with->boxes, &all);
    surface_tree_search_openings(with->boxes, &all);
    // Away from the middle of the screen, an angle spans more pixels.
    search.found.width *= viewer->focal_length * stretch * stretch;
    return search.found;
}
