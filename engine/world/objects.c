// Moves, hides and shows objects and sprites.
#include "engine/world/bake.h"
#include "engine/world/check.h"
#include "engine/world/links.h"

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

typedef struct move {
    const pt_world_object *object;
    const pt_transform *placement;
    dual_map dual;
    bool reflects;
    const pt_object_polygon *next_sources;
} move;

// Objects are mostly moved in order, and many of them outgrow the caches. So with each polygon, the
// same share of the next object is fetched: of its sources and the clusters that follow them in
// memory, and of its surfaces. Addresses are integers, since they may lie past an allocation.
// NOLINTBEGIN(performance-no-int-to-ptr)
static void fetch_ahead(const move *by, uint32_t face, const pt_surface *surface) {
    enum { SHARE = 2 * sizeof(pt_object_polygon), SURFACES_AHEAD = 32 };
    const uintptr_t share =
        (uintptr_t)by->next_sources + (uintptr_t)(face - by->object->first_face) * SHARE;
    for (size_t at = 0; at < SHARE; at += PT_CACHE_LINE)
        __builtin_prefetch((const void *)(share + at), 0, 2);
    pt_fetch_surface((const pt_surface *)((uintptr_t)surface + SURFACES_AHEAD * sizeof *surface));
}
// NOLINTEND(performance-no-int-to-ptr)

PT_INLINE pt_vec3 placed_normal(const move *by, pt_vec3 own) {
    const pt_vec3 normal = transform_direction(&by->dual.linear, own);
    const double size = length(normal);
    return size > 0 ? scaled(normal, 1 / size) : (pt_vec3){0};
}

static void place_cluster(pt_world *world, pt_cluster *cluster, const move *by) {
    const pt_object_polygon *sources =
        &by->object->polygons[cluster->faces.first - by->object->first_face];
    // In a loop of their own, the roots and divisions overlap.
    pt_vec3 normals[PT_CLUSTER_SIZE];
    for (uint32_t i = 0; i < cluster->faces.count; i++)
        normals[i] = placed_normal(by, sources[i].normal);

    pt_vec3 points[PT_MAX_DETAIL_CORNERS];
    pt_polygon_shape shape = {.points = points};
    pt_mapping mapping;
    pt_light_map light_map;
    const pt_polygon mapped = {.mapping = &mapping, .light_map = &light_map};
    for (uint32_t i = 0; i < cluster->faces.count; i++) {
        const pt_object_polygon *own = &sources[i];
        pt_surface *surface = &world->surfaces[cluster->first_surface + i];
        fetch_ahead(by, cluster->faces.first + i, surface);
        shape.count = own->part.count;
        for (uint32_t j = 0; j < shape.count; j++)
            points[j] = transform_point(by->placement, own->part.points[j]);
        if (by->reflects) pt_flip_polygon(&shape);
        shape.normal = normals[i];
        mapping = placed_mapping(&by->dual, &own->mapping);
        if (surface->lighting) light_map.mapping = placed_mapping(&by->dual, &own->light_mapping);
        pt_set_cluster_polygon(cluster, i, points, shape.count);
        pt_bake_placement(world, &mapped, &shape, surface);
    }
}

static void place_tree(pt_world *world, pt_detail_tree tree, const move *by) {
    if (tree.is_cluster) place_cluster(world, tree.root.cluster, by);
    for (uint32_t i = 0; !tree.is_cluster && i < tree.root.node->count; i++)
        place_tree(world, pt_subtree(tree.root.node, i), by);
}

static pt_status check_index(const char *kind, uint32_t index, uint32_t count, pt_error *err) {
    if (index < count) return PT_OK;
    return PT_REFUSE(err, "there is no %s %u; the world has %u", kind, index, count);
}

static pt_status relink(pt_world *world, const pt_detail_group *group, pt_group_links *links,
                        pt_error *err) {
    return !group || pt_link_group(world, group, links) ? PT_OK : PT_OUT_OF_MEMORY(err);
}

// Most moves end well inside the one cell that they began in. One search then replaces a search and
// a test of the polygons for each cluster.
static bool is_only_in(const pt_world *world, pt_bounds box, uint32_t cell) {
    const pt_vec3 middle = middle_of(box), half = scaled(extent_of(box), 0.5);
    pt_pack_slot face = {world->cells[cell].packs, 0};
    for (uint32_t i = 0; i < world->cells[cell].faces.count; i++, face = pt_next_slot(face))
        if (pt_height_above_face(face, middle) <=
            dot(absolute(pt_slot_normal(face)), half) + world->volumes[cell].tolerance)
            return false;
    pt_bvh_query query = pt_bvh_search(world->cell_tree, box);
    uint32_t found;
    return pt_bvh_next(&query, &found) && found == cell && !pt_bvh_next(&query, &found);
}

pt_status pt_world_place_object(pt_world *world, uint32_t object, const pt_transform *placement,
                                pt_error *err) {
    const pt_status status = check_index("object", object, world->object_count, err);
    if (status) return status;
    pt_world_object *placed = &world->objects[object];
    bool valid = pt_placement_is_valid(placement);
    for (int i = 0; i < 8 && valid; i++)
        valid = pt_point_in_range(transform_point(placement, corner_of(&placed->bounds, i)));
    if (!valid)
        return PT_REFUSE(err, "object %u: its placement must be invertible and keep it within 1e12",
                         object);
    pt_detail_group *group = placed->group;
    if (!group) return PT_OK;
    const pt_world_object *next = object + 1 < world->object_count ? placed + 1 : placed;
    place_tree(
        world, group->tree,
        &(move){placed, placement, dual_of(placement), determinant(placement) < 0, next->polygons});
    group->bounds = pt_fit_detail_tree(group->tree);
    const pt_index_list *cells = &placed->links.cells;
    if (cells->count != 1 || !is_only_in(world, group->bounds, cells->items[0]))
        return relink(world, group, &placed->links, err);
    // The cell lists it already, unless memory ran out the last time.
    return pt_insert_index(&world->cells[cells->items[0]].groups, (uint32_t)(group - world->groups))
               ? PT_OK
               : PT_OUT_OF_MEMORY(err);
}

pt_status pt_world_show_object(pt_world *world, uint32_t object, bool shown, pt_error *err) {
    const pt_status status = check_index("object", object, world->object_count, err);
    if (status) return status;
    pt_world_object *changed = &world->objects[object];
    changed->links.hidden = !shown;
    return relink(world, changed->group, &changed->links, err);
}

pt_status pt_world_move_sprite(pt_world *world, uint32_t sprite, pt_vec3 position, pt_error *err) {
    const pt_status status = check_index("sprite", sprite, world->sprite_count, err);
    if (status) return status;
    if (!pt_point_in_range(position))
        return PT_REFUSE(err, "sprite %u: its position must be within 1e12", sprite);
    if (!pt_insert_index(&world->moved_sprites, sprite)) return PT_OUT_OF_MEMORY(err);
    world->sprites[sprite].position = position;
    pt_detail_group *group = pt_group_of_sprite(world, sprite);
    group->bounds = pt_sprite_bounds(&world->sprites[sprite]);
    return relink(world, group, &world->sprite_links[sprite], err);
}

pt_status pt_world_show_sprite(pt_world *world, uint32_t sprite, bool shown, pt_error *err) {
    const pt_status status = check_index("sprite", sprite, world->sprite_count, err);
    if (status) return status;
    world->sprite_links[sprite].hidden = !shown;
    return relink(world, pt_group_of_sprite(world, sprite), &world->sprite_links[sprite], err);
}
