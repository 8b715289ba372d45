#include "engine/world/links.h"

#include "engine/world/bake.h"
#include <stdlib.h>
#include <string.h>

// Where an item is, or would go.
static uint32_t place_in(const pt_index_list *list, uint32_t item) {
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (list->items[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds(const pt_index_list *list, uint32_t at, uint32_t item) {
    return at < list->count && list->items[at] == item;
}

static void erase(pt_index_list *list, uint32_t item) {
    const uint32_t at = place_in(list, item);
    if (holds(list, at, item))
        memmove(&list->items[at], &list->items[at + 1], (--list->count - at) * sizeof item);
}

bool pt_insert_index(pt_index_list *list, uint32_t item) {
    const uint32_t at = place_in(list, item);
    if (holds(list, at, item)) return true;
    if (list->count == list->capacity) {
        const uint32_t capacity = 2 * list->capacity + 4;
        uint32_t *items = reallocarray(list->items, capacity, sizeof *items);
        if (!items) return false;
        list->items = items;
        list->capacity = capacity;
    }
    memmove(&list->items[at + 1], &list->items[at], (list->count++ - at) * sizeof item);
    list->items[at] = item;
    return true;
}

// A face's plane, moved out so that none of its cell is behind it.
typedef struct border {
    pt_vec3 normal, point;
    double tolerance;
} border;

static double height_above(const border *plane, pt_vec3 point) {
    return dot(plane->normal, sub(point, plane->point));
}

static bool polygon_is_behind(const pt_world *world, const border *plane, const pt_cluster *cluster,
                              uint32_t polygon) {
    double low = INFINITY;
    for (uint32_t i = 0; i < cluster->corner_count; i++) {
        const double height = height_above(plane, pt_cluster_corner(cluster, polygon, i));
        if (height > 1e-6 * plane->tolerance) return false;
        low = lesser(low, height);
    }
    if (low < -plane->tolerance) return true; // Touching from outside is not enough.
    // One that lies on the face is seen from this cell if it has a side turned this way.
    return !(cluster->two_sided >> polygon & 1) &&
           dot(plane->normal, world->surfaces[cluster->first_surface + polygon].normal) < -0.99;
}

// A turning sprite sweeps an upright cylinder.
static bool sprite_is_behind(const border *plane, const pt_sprite *sprite) {
    const pt_vec3 normal = plane->normal;
    const double reach = sqrt(normal.x * normal.x + normal.y * normal.y) * sprite->width / 2 +
                         greater(normal.z, 0) * sprite->height;
    return reach + height_above(plane, sprite->position) < -1e-6 * plane->tolerance;
}

static const pt_sprite *sprite_of(const pt_world *world, const pt_cluster *cluster) {
    if (cluster->corner_count) return NULL;
    return &world->sprites[world->faces[cluster->faces.first].id - world->first_sprite_id];
}

// Whether some polygon is behind none of the cell's faces. The box settles most of those.
static bool touches(const pt_world *world, const pt_cluster *cluster, pt_bounds box,
                    uint32_t cell) {
    const pt_range faces = world->cells[cell].faces;
    const pt_sprite *sprite = sprite_of(world, cluster);
    const pt_vec3 middle = middle_of(box), half = scaled(extent_of(box), 0.5);
    uint32_t remaining = (uint32_t)((UINT64_C(1) << cluster->faces.count) - 1);
    pt_pack_slot slot = {world->cells[cell].packs, 0};
    for (uint32_t face = faces.first; remaining && face < faces.first + faces.count;
         face++, slot = pt_next_slot(slot)) {
        const pt_vec3 normal = pt_slot_normal(slot);
        const border plane = {
            normal, mul_add(pt_slot_corner(slot, 0), normal, -world->faces[face].overhang),
            world->volumes[cell].tolerance};
        const double height = height_above(&plane, middle);
        const double reach = dot(absolute(plane.normal), half) + plane.tolerance;
        if (height < -reach) return false;
        for (uint32_t left = height > reach ? 0 : remaining; left; left &= left - 1) {
            const uint32_t i = (uint32_t)__builtin_ctz(left);
            if (sprite ? sprite_is_behind(&plane, sprite)
                       : polygon_is_behind(world, &plane, cluster, i))
                remaining &= ~(1U << i);
        }
    }
    return remaining;
}

bool pt_add_touched_cells(const pt_world *world, const pt_cluster *cluster, pt_index_list *cells) {
    const pt_sprite *sprite = sprite_of(world, cluster);
    const pt_bounds box = sprite ? pt_sprite_bounds(sprite) : pt_cluster_bounds(cluster);
    pt_bvh_query query = pt_bvh_search(world->cell_tree, box);
    for (uint32_t cell; pt_bvh_next(&query, &cell);)
        if (!holds(cells, place_in(cells, cell), cell) && touches(world, cluster, box, cell) &&
            !pt_insert_index(cells, cell))
            return false;
    return true;
}

static bool add_cells_of_tree(const pt_world *world, pt_detail_tree tree, pt_index_list *cells) {
    if (tree.is_cluster) return pt_add_touched_cells(world, tree.root.cluster, cells);
    for (uint32_t i = 0; i < tree.root.node->count; i++)
        if (!add_cells_of_tree(world, pt_subtree(tree.root.node, i), cells)) return false;
    return true;
}

bool pt_link_group(pt_world *world, const pt_detail_group *group, pt_group_links *links) {
    const uint32_t index = (uint32_t)(group - world->groups);
    pt_index_list *touched = &world->touched_cells, *cells = &links->cells;
    touched->count = 0;
    if (!links->hidden && !add_cells_of_tree(world, group->tree, touched)) return false;
    for (uint32_t i = 0; i < touched->count; i++)
        if (!pt_insert_index(cells, touched->items[i]) ||
            !pt_insert_index(&world->cells[touched->items[i]].groups, index))
            return false;
    // The lists of the cells that it stays in are left alone, however long they are.
    for (uint32_t i = cells->count; i-- > 0;) {
        const uint32_t cell = cells->items[i];
        if (holds(touched, place_in(touched, cell), cell)) continue;
        erase(&world->cells[cell].groups, index);
        erase(cells, cell);
    }
    return true;
}
