#include "engine/query/ray_details.h"

#include "engine/projection/viewpoint.h"
#include "engine/world/bake.h"

typedef struct detail_search {
    pt_ray_segment *ray;
    pt_vec3 inverse;   // Of each part of the direction.
    pt_vec3 across[2]; // Square to the ray: along these, it is the point (0, 0).
} detail_search;

static detail_search search_along(pt_ray_segment *ray) {
    const pt_vec3 d = ray->direction;
    const double least = 1e-100 * largest_part(d);
    const pt_vec3 side = fabs(d.x) > fabs(d.z) ? (pt_vec3){-d.y, d.x, 0} : (pt_vec3){0, -d.z, d.y};
    return (detail_search){ray,
                           {1 / copysign(greater(fabs(d.x), least), d.x),
                            1 / copysign(greater(fabs(d.y), least), d.y),
                            1 / copysign(greater(fabs(d.z), least), d.z)},
                           {side, cross(d, side)}};
}

// The distance at which the ray enters a box, or INFINITY. `middle` is measured from its origin.
PT_INLINE double entry_into(const detail_search *search, pt_vec3 middle, pt_vec3 half) {
    double enter = search->ray->start, leave = search->ray->end;
    for (int axis = 0; axis < 3; axis++) {
        const double inverse = part(search->inverse, axis);
        const double centre = part(middle, axis) * inverse,
                     reach = part(half, axis) * fabs(inverse);
        enter = greater(enter, centre - reach);
        leave = lesser(leave, centre + reach);
    }
    return enter <= leave ? enter : INFINITY;
}

static int32_t texel_along(const pt_coordinate *coordinate, pt_vec3 from_anchor, int32_t side) {
    const double repeats = dot(coordinate->gradient, from_anchor) + coordinate->at_anchor;
    return lesser_int((int32_t)((repeats - floor(repeats)) * side), side - 1);
}

static bool is_hole(const pt_world *world, const pt_surface *surface, pt_vec3 point) {
    const pt_mipmap *map = &world->textures[surface->texture];
    const pt_vec3 from_anchor = sub(point, surface->anchor);
    const int32_t x = texel_along(&surface->texturing.u, from_anchor, map->width);
    const int32_t y = texel_along(&surface->texturing.v, from_anchor, map->height);
    return map->texels[PT_TEXEL_OFFSET(x, y, map->height)] >> 24 < 128;
}

// For a polygon that the ray's line passes through. A ray that starts on it does not hit it.
static void hit_plane(pt_ray_segment *ray, const pt_surface *surface, uint32_t face,
                      bool two_sided) {
    const double height = pt_height_above(surface, ray->origin);
    const double rounding = 0x1p-44 * (largest_part(ray->origin) + largest_part(surface->anchor));
    const double approach = -dot(surface->normal, ray->direction);
    if ((two_sided ? fabs(height) : height) <= rounding || approach == 0) return;
    const double distance = height / approach;
    if (distance <= ray->start || distance >= ray->end) return;
    if (surface->kind == PT_MATERIAL_MASKED && !(ray->flags & PT_RAY_NO_HOLES) &&
        is_hole(ray->world, surface, mul_add(ray->origin, ray->direction, distance)))
        return;
    ray->end = distance;
    ray->id = ray->world->faces[face].id;
    ray->normal = scaled(surface->normal, height > 0 ? 1 : -1);
}

// A bit for each polygon of a pack that the ray's line passes through. Two polygons get the same
// product for an edge that they share, so no ray slips between them.
PT_INLINE uint32_t pierced_lanes(const detail_search *search, const pt_pack_vec3 *corners,
                                 uint32_t corner_count) {
    double u[PT_MAX_DETAIL_CORNERS][PT_PACK_SIZE], v[PT_MAX_DETAIL_CORNERS][PT_PACK_SIZE];
    for (uint32_t i = 0; i < corner_count; i++)
        for (uint32_t lane = 0; lane < PT_PACK_SIZE; lane++) {
            const pt_vec3 offset = sub(pt_pack_lane(&corners[i], lane), search->ray->origin);
            u[i][lane] = dot(offset, search->across[0]);
            v[i][lane] = dot(offset, search->across[1]);
        }
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < PT_PACK_SIZE; lane++) {
        double least = 0, most = 0;
        for (uint32_t i = 0, before = corner_count - 1; i < corner_count; before = i++) {
            const double side = u[before][lane] * v[i][lane] - v[before][lane] * u[i][lane];
            least = lesser(least, side);
            most = greater(most, side);
        }
        lanes |= (uint32_t)((least == 0) != (most == 0)) << lane;
    }
    return lanes;
}

static void hit_sprite(const detail_search *search, uint32_t face) {
    const pt_world *world = search->ray->world;
    pt_surface surface = *pt_surface_of(world, face);
    const pt_detail_part shape =
        pt_bake_sprite(&world->sprites[world->faces[face].id - world->first_sprite_id],
                       pt_sprite_right(&(pt_viewpoint){.heading = search->ray->heading}), &surface);
    pt_pack_vec3 corners[4];
    for (int i = 0; i < 4; i++) pt_set_pack_lane(&corners[i], 0, shape.points[i]);
    if (pierced_lanes(search, corners, 4)) hit_plane(search->ray, &surface, face, true);
}

static void hit_cluster(const detail_search *search, const pt_cluster *cluster) {
    const pt_pack_vec3 *corners = cluster->corners;
    uint32_t pierced = 0;
    for (uint32_t i = 0; i < cluster->faces.count; i += PT_PACK_SIZE) {
        pierced |= (cluster->corner_count == 3 ? pierced_lanes(search, corners, 3)
                                               : pierced_lanes(search, corners, 4))
                   << i;
        corners += cluster->corner_count;
    }
    for (pierced &= (1U << cluster->faces.count) - 1; pierced; pierced &= pierced - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(pierced), face = cluster->faces.first + i;
        hit_plane(search->ray, pt_surface_of(search->ray->world, face), face,
                  cluster->two_sided >> i & 1);
    }
}

static void hit_tree(const detail_search *search, pt_detail_tree tree) {
    if (tree.is_cluster) {
        hit_cluster(search, tree.root.cluster);
        return;
    }
    const pt_detail_node *node = tree.root.node;
    const pt_vec3 origin = sub(node->origin, search->ray->origin);
    const double pad = 0x1p-22 * node->reach + 0x1p-44 * largest_part(origin);
    double entries[PT_NODE_WIDTH];
    uint32_t order[PT_NODE_WIDTH], count = 0;
    for (uint32_t i = 0; i < PT_NODE_WIDTH; i++)
        entries[i] = entry_into(
            search,
            add(origin, (pt_vec3){node->middle[0][i], node->middle[1][i], node->middle[2][i]}),
            (pt_vec3){node->half[0][i] + pad, node->half[1][i] + pad, node->half[2][i] + pad});
    for (uint32_t i = 0; i < node->count; i++) {
        if (entries[i] == INFINITY) continue;
        uint32_t at = count++;
        for (; at > 0 && entries[order[at - 1]] > entries[i]; at--) order[at] = order[at - 1];
        order[at] = i;
    }
    for (uint32_t i = 0; i < count && entries[order[i]] <= search->ray->end; i++)
        hit_tree(search, pt_subtree(node, order[i]));
}

static pt_ray_flag flag_that_skips(const pt_world *world, uint32_t group) {
    if (group < world->fixed_group_count) return PT_RAY_SKIP_DETAILS;
    return group < world->group_count - world->sprite_count ? PT_RAY_SKIP_OBJECTS
                                                            : PT_RAY_SKIP_SPRITES;
}

void pt_hit_details(pt_ray_segment *segment, uint32_t cell) {
    const pt_world *world = segment->world;
    const pt_index_list *groups = &world->cells[cell].groups;
    if (!groups->count || (segment->flags & PT_RAY_FACES_ONLY) == PT_RAY_FACES_ONLY) return;
    const detail_search search = search_along(segment);
    for (uint32_t i = 0; i < groups->count; i++) {
        const pt_detail_group *group = &world->groups[groups->items[i]];
        const pt_ray_flag kind = flag_that_skips(world, groups->items[i]);
        const pt_bounds box = padded(
            group->bounds, 0x1p-44 * (magnitude_of(group->bounds) + largest_part(segment->origin)));
        if (segment->flags & kind || entry_into(&search, sub(middle_of(box), segment->origin),
                                                scaled(extent_of(box), 0.5)) == INFINITY)
            continue;
        if (kind == PT_RAY_SKIP_SPRITES)
            hit_sprite(&search, group->tree.root.cluster->faces.first);
        else
            hit_tree(&search, group->tree);
    }
}
