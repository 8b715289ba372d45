// Moves objects.
#include "engine/world/bake.h"
#include "engine/world/build.h"

// A placement's effect on gradients: the transpose of its inverse.
typedef struct dual_map {
    pt_transform linear;
    pt_vec3 origin; // Where the object's own origin goes.
} dual_map;

static dual_map dual_of(const pt_transform *placement) {
    dual_map dual = {.origin = transform_point(placement, (pt_vec3){0})};
    const double scale = 1 / determinant(placement);
    for (int i = 0; i < 3; i++) {
        const pt_vec3 row = scaled(cross(linear_part(placement->rows[(i + 1) % 3]),
                                         linear_part(placement->rows[(i + 2) % 3])),
                                   scale);
        dual.linear.rows[i][0] = row.x;
        dual.linear.rows[i][1] = row.y;
        dual.linear.rows[i][2] = row.z;
    }
    return dual;
}

PT_INLINE pt_mapping placed_mapping(const dual_map *dual, const pt_mapping *own) {
    const pt_vec3 u = transform_direction(&dual->linear, linear_part(own->u));
    const pt_vec3 v = transform_direction(&dual->linear, linear_part(own->v));
    return (pt_mapping){{u.x, u.y, u.z, own->u[3] - dot(u, dual->origin)},
                        {v.x, v.y, v.z, own->v[3] - dot(v, dual->origin)}};
}

static void place_cluster(pt_world *world, pt_cluster *cluster, const pt_object_polygon *polygons,
                          const pt_transform *placement) {
    const dual_map dual = dual_of(placement);
    const bool reflects = determinant(placement) < 0;
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    pt_pack *pack = cluster->packs;
    cluster->bounds = no_bounds();
    for (uint32_t i = 0; i < cluster->faces.count; i++) {
        const pt_object_polygon *own = &polygons[i];
        pt_polygon_shape outline = {.points = points, .count = own->point_count};
        for (uint32_t j = 0; j < outline.count; j++)
            points[j] = transform_point(placement, own->points[j]);
        if (reflects) pt_flip_polygon(&outline);
        const pt_vec3 normal = transform_direction(&dual.linear, own->normal);
        const double size = length(normal);
        if (size > 0) outline.normal = scaled(normal, 1 / size);
        pt_surface *surface = &world->surfaces[cluster->faces.first + i];
        const pt_mapping mapping = placed_mapping(&dual, &own->mapping);
        pt_light_map light_map;
        if (surface->lighting) light_map.mapping = placed_mapping(&dual, &own->light_mapping);
        if (i > 0 && i % PT_PACK_SIZE == 0) pack = pt_next_pack(pack);
        pt_bake_lane(pack, i % PT_PACK_SIZE, &outline);
        pt_bake_placement(world, &(pt_polygon){.mapping = &mapping, .light_map = &light_map},
                          &outline, surface);
        cluster->bounds = including(cluster->bounds, points, outline.count);
    }
}

pt_status pt_world_place_object(pt_world *world, uint32_t object, const pt_transform *placement,
                                pt_error *err) {
    if (object >= world->object_count)
        return PT_REFUSE(err, "there is no object %u; the world has %u", object,
                         world->object_count);
    pt_world_object *placed = &world->objects[object];
    bool valid = pt_placement_is_valid(placement);
    for (int i = 0; i < 8 && valid; i++)
        valid = pt_point_in_range(transform_point(placement, corner_of(&placed->bounds, i)));
    if (!valid)
        return PT_REFUSE(err, "object %u: its placement must be invertible and keep it within 1e12",
                         object);
    for (uint32_t i = 0; i < placed->clusters.count; i++) {
        const uint32_t cluster = placed->clusters.first + i;
        place_cluster(world, &world->clusters[cluster], &placed->polygons[i * PT_CLUSTER_SIZE],
                      placement);
        if (!pt_link_cluster(world, cluster, &world->cluster_cells[cluster]))
            return PT_OUT_OF_MEMORY(err);
    }
    return PT_OK;
}
