// Gathers details, grates, objects and sprites into groups, and lists those in the cells.
#include "engine/world/bake.h"
#include "engine/world/clusters.h"
#include "engine/world/links.h"

#include <stdlib.h>

// Until the trees are built, each cell's list holds indices into `all`.
static pt_status link_fixed(pt_build *build, pt_owner owner, pt_polygon_kind kind,
                            pt_cluster_list *all) {
    pt_world *world = build->world;
    pt_index_list *touched = &world->touched_cells;
    pt_cluster_list made;
    const pt_status status = pt_build_clusters(build, owner, kind, NULL, &made);
    for (uint32_t i = 0; !status && i < made.count; i++) {
        touched->count = 0;
        if (!pt_add_touched_cells(world, made.items[i], touched))
            return PT_OUT_OF_MEMORY(build->err);
        if (touched->count > 1) made.items[i]->shared_index = ++world->shared_cluster_count;
        for (uint32_t j = 0; j < touched->count; j++)
            if (!pt_insert_index(&world->cells[touched->items[j]].groups, all->count))
                return PT_OUT_OF_MEMORY(build->err);
        all->items[all->count++] = made.items[i];
    }
    return status;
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

static bool group_fixed(pt_build *build, const pt_cluster_list *all, pt_index_list *list) {
    if (!list->count) return true;
    pt_arena_reset(&build->scratch);
    pt_cluster **own = pt_arena_take(&build->scratch, list->count * sizeof(pt_cluster *));
    if (!own) return false;
    for (uint32_t i = 0; i < list->count; i++) own[i] = all->items[list->items[i]];
    if (!add_group(build, (pt_cluster_list){own, list->count})) return false;
    list->items[0] = build->world->group_count - 1;
    list->count = 1;
    return true;
}

static pt_status build_fixed(pt_build *build) {
    const pt_world_desc *desc = build->desc;
    pt_cluster_list all = {calloc(build->face_capacity + 1, sizeof(pt_cluster *)), 0};
    pt_status status = all.items ? PT_OK : PT_OUT_OF_MEMORY(build->err);
    for (uint32_t i = 0; i < desc->cell_count && !status; i++) {
        status = link_fixed(build, pt_faces_of(desc, i), PT_GRATE, &all);
        if (!status) status = link_fixed(build, pt_details_of(desc, i), PT_WALL, &all);
    }
    for (uint32_t i = 0; i < desc->cell_count && !status; i++)
        if (!group_fixed(build, &all, &build->world->cells[i].groups))
            status = PT_OUT_OF_MEMORY(build->err);
    free(all.items);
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
    for (uint32_t i = 0; i < made.count; i++)
        made.items[i]->shared_index = ++world->shared_cluster_count;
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
    pt_bake_material(world, build->desc,
                     &(pt_polygon){.material = sprite->material, .light = sprite->light},
                     &world->surfaces[face]);
    pt_cluster *cluster = pt_arena_take(&world->memory, sizeof *cluster);
    if (!cluster) return false;
    *cluster = (pt_cluster){.faces = {face, 1},
                            .two_sided = 1,
                            .shared_index = ++world->shared_cluster_count,
                            .masked = world->surfaces[face].kind == PT_MATERIAL_MASKED};
    pt_detail_group *group = &world->groups[world->group_count++];
    *group = (pt_detail_group){{{.cluster = cluster}, true}, pt_sprite_bounds(sprite)};
    return pt_link_group(world, group, NULL);
}

pt_status pt_build_details(pt_build *build) {
    pt_status status = build_fixed(build);
    for (uint32_t i = 0; i < build->desc->object_count && !status; i++)
        status = build_object(build, i);
    for (uint32_t i = 0; i < build->desc->sprite_count && !status; i++)
        if (!build_sprite(build, i)) status = PT_OUT_OF_MEMORY(build->err);
    return status;
}
