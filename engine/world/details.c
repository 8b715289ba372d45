// Gathers details, grates, objects and sprites into groups, and lists those in the cells.
#include "engine/world/bake.h"
#include "engine/world/clusters.h"
#include "engine/world/links.h"

#include <stdlib.h>
#include <string.h>

// A fixed cluster, and the cells that it touches.
typedef struct placed_cluster {
    pt_cluster *cluster;
    const uint32_t *cells;
    uint32_t cell_count;
} placed_cluster;

typedef struct fixed_clusters {
    placed_cluster *items;
    uint32_t count;
    pt_arena cell_lists;
} fixed_clusters;

static pt_status place_fixed(pt_build *build, pt_owner owner, pt_polygon_kind kind,
                             fixed_clusters *all) {
    pt_index_list *touched = &build->world->touched_cells;
    pt_cluster_list made;
    const pt_status status = pt_build_clusters(build, owner, kind, NULL, &made);
    for (uint32_t i = 0; !status && i < made.count; i++) {
        touched->count = 0;
        if (!pt_add_touched_cells(build->world, made.items[i], touched))
            return PT_OUT_OF_MEMORY(build->err);
        if (!touched->count) continue;
        const size_t bytes = touched->count * sizeof *touched->items;
        uint32_t *cells = pt_arena_take(&all->cell_lists, bytes);
        if (!cells) return PT_OUT_OF_MEMORY(build->err);
        all->items[all->count++] =
            (placed_cluster){made.items[i], memcpy(cells, touched->items, bytes), touched->count};
    }
    return status;
}

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int compare_cells(const placed_cluster *a, const placed_cluster *b) {
    for (uint32_t i = 0; i < a->cell_count && i < b->cell_count; i++)
        if (a->cells[i] != b->cells[i]) return compare_numbers(a->cells[i], b->cells[i]);
    return compare_numbers(a->cell_count, b->cell_count);
}

static int compare_placed(const void *left, const void *right) {
    const placed_cluster *a = left, *b = right;
    const int by_cells = compare_cells(a, b);
    return by_cells ? by_cells : compare_numbers(a->cluster->faces.first, b->cluster->faces.first);
}

// False if out of memory.
static bool add_group(pt_build *build, pt_cluster_list clusters) {
    pt_world *world = build->world;
    const pt_detail_tree tree =
        pt_build_detail_tree(clusters.items, clusters.count, &world->memory, &build->scratch);
    if (!tree.root.node) return false;
    world->groups[world->group_count++] = (pt_detail_group){tree, pt_fit_detail_tree(tree)};
    return true;
}

// Of clusters that touch the same cells.
static bool group_fixed(pt_build *build, const placed_cluster *members, uint32_t count) {
    pt_arena_reset(&build->scratch);
    pt_cluster **clusters = pt_arena_take(&build->scratch, count * sizeof(pt_cluster *));
    if (!clusters) return false;
    for (uint32_t i = 0; i < count; i++) clusters[i] = members[i].cluster;
    if (!add_group(build, (pt_cluster_list){clusters, count})) return false;
    pt_world *world = build->world;
    for (uint32_t i = 0; i < members->cell_count; i++)
        if (!pt_insert_index(&world->cells[members->cells[i]].groups, world->group_count - 1))
            return false;
    return true;
}

static pt_status build_fixed(pt_build *build) {
    const pt_world_desc *desc = build->desc;
    fixed_clusters all = {.items = calloc(build->face_capacity + 1, sizeof *all.items)};
    if (!all.items) return PT_OUT_OF_MEMORY(build->err);
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < desc->cell_count && !status; i++) {
        status = place_fixed(build, pt_faces_of(desc, i), PT_GRATE, &all);
        if (!status) status = place_fixed(build, pt_details_of(desc, i), PT_WALL, &all);
    }
    qsort(all.items, all.count, sizeof *all.items, compare_placed);
    for (uint32_t first = 0, end = 0; first < all.count && !status; first = end) {
        while (end < all.count && !compare_cells(&all.items[first], &all.items[end])) end++;
        if (!group_fixed(build, &all.items[first], end - first))
            status = PT_OUT_OF_MEMORY(build->err);
    }
    free(all.items);
    pt_arena_free(&all.cell_lists);
    return status;
}

static pt_status build_object(pt_build *build, uint32_t index) {
    pt_world *world = build->world;
    const pt_owner owner = pt_polygons_of(build->desc, index);
    pt_world_object *object = &world->objects[index];
    size_t parts = 0;
    for (uint32_t i = 0; i < owner.polygons.count; i++)
        parts += pt_detail_parts(build->desc->polygons[owner.polygons.first + i].point_count);
    object->polygons = pt_arena_take(&world->memory, parts * sizeof *object->polygons);
    if (!object->polygons) return PT_OUT_OF_MEMORY(build->err);
    object->first_face = world->face_count;
    pt_cluster_list made;
    const pt_status status = pt_build_clusters(build, owner, PT_WALL, object->polygons, &made);
    if (status) return status;
    if (made.count) {
        if (!add_group(build, made)) return PT_OUT_OF_MEMORY(build->err);
        object->group = &world->groups[world->group_count - 1];
        object->bounds = object->group->bounds;
    }
    return pt_world_place_object(world, index, &build->desc->objects[index].placement, build->err);
}

// Sprites are sparse and each is worth culling, so each is a group of its own.
static bool build_sprite(pt_build *build, uint32_t index) {
    pt_world *world = build->world;
    const pt_sprite *sprite = &build->desc->sprites[index];
    const uint32_t face = world->face_count++;
    world->sprites[index] = *sprite;
    world->faces[face] = (pt_face){.id = world->first_sprite_id + index};
    pt_surface *surface = pt_add_surface(world, face);
    pt_bake_material(world, build->desc,
                     &(pt_polygon){.material = sprite->material, .light = sprite->light}, surface);
    pt_cluster *cluster = pt_arena_take(&world->memory, sizeof *cluster);
    if (!cluster) return false;
    *cluster = (pt_cluster){.faces = {face, 1},
                            .first_surface = world->faces[face].surface,
                            .two_sided = 1,
                            .masked = surface->kind == PT_MATERIAL_MASKED};
    pt_detail_group *group = &world->groups[world->group_count++];
    *group = (pt_detail_group){{{.cluster = cluster}, true}, pt_sprite_bounds(sprite)};
    return pt_link_group(world, group, &world->sprite_links[index]);
}

pt_status pt_build_details(pt_build *build) {
    pt_status status = build_fixed(build);
    build->world->fixed_group_count = build->world->group_count;
    for (uint32_t i = 0; i < build->desc->object_count && !status; i++)
        status = build_object(build, i);
    for (uint32_t i = 0; i < build->desc->sprite_count && !status; i++)
        if (!build_sprite(build, i)) status = PT_OUT_OF_MEMORY(build->err);
    return status;
}
