// Lists clusters in the cells that they touch.
#include "engine/world/build.h"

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

static bool insert_sorted(pt_index_list *list, uint32_t item) {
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

static bool polygon_is_behind(const pt_surface *face, pt_pack_slot polygon, double tolerance) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < polygon.pack->corner_count; i++) {
        const double height = pt_height_above(face, pt_slot_corner(polygon, i));
        low = lesser(low, height);
        high = greater(high, height);
    }
    if (low < -tolerance) return high <= 1e-6 * tolerance; // Touching from outside is not enough.
    // One that lies on the face is seen from this cell if it has a side turned this way.
    return high <= 1e-6 * tolerance && polygon.pack->back_shows[polygon.lane] == 0 &&
           dot(face->normal, pt_pack_lane(&polygon.pack->normal, polygon.lane)) < -0.99;
}

// A turning sprite sweeps an upright cylinder.
static bool sprite_is_behind(const pt_surface *face, const pt_sprite *sprite, double tolerance) {
    const pt_vec3 normal = face->normal;
    const double reach = sqrt(normal.x * normal.x + normal.y * normal.y) * sprite->width / 2 +
                         greater(normal.z, 0) * sprite->height;
    return reach + pt_height_above(face, sprite->position) < -1e-6 * tolerance;
}

static bool member_touches(const pt_world *world, const pt_cluster *cluster, uint32_t member,
                           uint32_t cell) {
    const pt_range faces = world->cells[cell].faces;
    const double tolerance = world->volumes[cell].tolerance;
    const uint32_t id = world->faces[cluster->faces.first + member].id;
    for (uint32_t i = 0; i < faces.count; i++) {
        pt_surface bound = world->surfaces[faces.first + i], *face = &bound;
        bound.anchor = mul_add(bound.anchor, bound.normal, -world->faces[faces.first + i].overhang);
        if (cluster->packs
                ? polygon_is_behind(face, pt_slot_of(cluster->packs, member), tolerance)
                : sprite_is_behind(face, &world->sprites[id - world->first_sprite_id], tolerance))
            return false;
    }
    return true;
}

bool pt_link_cluster(pt_world *world, uint32_t cluster, pt_index_list *cells) {
    const pt_cluster *linked = &world->clusters[cluster];
    pt_index_list *touched = &world->touched_cells;
    touched->count = 0;
    pt_bvh_query query = pt_bvh_search(world->cell_tree, linked->bounds);
    for (uint32_t cell; pt_bvh_next(&query, &cell);) {
        bool touches = false;
        for (uint32_t i = 0; i < linked->faces.count && !touches; i++)
            touches = member_touches(world, linked, i, cell);
        if (!touches) continue;
        if (cells && !(insert_sorted(cells, cell) && insert_sorted(touched, cell))) return false;
        if (!insert_sorted(&world->cells[cell].clusters, cluster)) return false;
    }
    // The lists of the cells that it stays in are left alone, however long they are.
    for (uint32_t i = cells ? cells->count : 0; i-- > 0;) {
        const uint32_t cell = cells->items[i];
        if (holds(touched, place_in(touched, cell), cell)) continue;
        erase(&world->cells[cell].clusters, cluster);
        erase(cells, cell);
    }
    return true;
}
