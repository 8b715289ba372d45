#include "engine/traversal/occlusion/hierarchy.h"

#include "engine/world/bake.h"
#include "engine/world/box_split.h"

// The builder of trees takes clusters. So each leaf has a stand-in, whose one polygon is the
// diagonal of the leaf's box, and which is swapped for the leaf when the tree is done.
typedef struct leaf_list {
    pt_cluster **stand_ins;
    void **leaves;
    uint32_t count;
    void (*fit_cone)(pt_detail_node *node, uint32_t leaf);
} leaf_list;

static bool reserve_leaves(pt_preparation *job, size_t count, leaf_list *out) {
    out->stand_ins = pt_temporary_memory(job, count, sizeof(pt_cluster *));
    out->leaves = pt_temporary_memory(job, count, sizeof(void *));
    return out->stand_ins && out->leaves;
}

static bool add_leaf(pt_preparation *job, leaf_list *list, void *leaf, pt_bounds bounds) {
    pt_cluster *stand_in = pt_temporary_memory(job, 1, pt_cluster_bytes(1, 3));
    if (!stand_in) return false;
    *stand_in = (pt_cluster){.faces = {list->count, 1}, .corner_count = 3};
    pt_set_cluster_polygon(stand_in, 0, (pt_vec3[]){bounds.low, bounds.high, bounds.high}, 3);
    list->stand_ins[list->count] = stand_in;
    list->leaves[list->count++] = leaf;
    return true;
}

static void swap_in_leaves(const leaf_list *list, pt_node_child *child, bool is_leaf) {
    if (is_leaf) child->cluster = list->leaves[child->cluster->faces.first];
    for (uint32_t i = 0; !is_leaf && i < child->node->count; i++) {
        const bool has_leaf = pt_subtree(child->node, i).is_cluster;
        swap_in_leaves(list, &child->node->children[i], has_leaf);
        if (has_leaf) list->fit_cone(child->node, i);
    }
}

static bool build_tree(pt_preparation *job, const leaf_list *list, pt_detail_group *out) {
    if (!list->count) return true;
    out->tree = pt_build_detail_tree(list->stand_ins, list->count, &job->kept, &job->scratch);
    if (!out->tree.root.node) return false;
    out->bounds = pt_fit_detail_tree(out->tree);
    swap_in_leaves(list, &out->tree.root, out->tree.is_cluster);
    return true;
}

// ---- Walls ----

typedef struct wall_builder {
    pt_preparation *job;
    pt_pack_slot *slots;                          // By face.
    pt_vec3 (*points)[PT_MAX_POINTS_PER_POLYGON]; // Room for those of a pack.
    leaf_list packs;
    uint32_t most_corners;
} wall_builder;

static pt_bounds bounds_of_face(pt_pack_slot slot) {
    pt_bounds bounds = no_bounds();
    for (uint32_t i = 0; i < slot.pack->corner_count; i++) {
        const pt_vec3 corner = pt_slot_corner(slot, i);
        bounds = including(bounds, &corner, 1);
    }
    return bounds;
}

static void fit_wall_cone(pt_detail_node *node, uint32_t leaf) {
    const pt_wall_pack *walls = (const pt_wall_pack *)node->children[leaf].cluster;
    pt_vec3 normals[PT_PACK_SIZE];
    for (uint32_t i = 0; i < walls->pack->face_count; i++)
        normals[i] = pt_slot_normal((pt_pack_slot){walls->pack, i});
    pt_fit_cone(node, leaf, normals, walls->pack->face_count);
}

// The corners keep their bits and their order, so that neighbours still meet without cracks.
static bool add_pack(void *context, const pt_boxed_item *items, uint32_t count) {
    wall_builder *self = context;
    const pt_face *faces = self->job->world->faces;
    pt_wall_pack *walls = pt_kept_memory(self->job, 1, sizeof *walls);
    if (!walls) return false;
    pt_polygon_shape shapes[PT_PACK_SIZE];
    pt_bounds bounds = no_bounds();
    for (uint32_t lane = 0; lane < count; lane++) {
        const pt_pack_slot slot = self->slots[walls->faces[lane] = items[lane].index];
        const uint32_t corners = faces[items[lane].index].corner_count;
        for (uint32_t i = 0; i < corners; i++) self->points[lane][i] = pt_slot_corner(slot, i);
        shapes[lane] = (pt_polygon_shape){
            .points = self->points[lane], .count = corners, .normal = pt_slot_normal(slot)};
        bounds = including(bounds, self->points[lane], corners);
    }
    walls->pack = pt_bake_packs(&self->job->kept, shapes, count);
    if (!walls->pack) return false;
    if (walls->pack->corner_count > self->most_corners)
        self->most_corners = walls->pack->corner_count;
    return add_leaf(self->job, &self->packs, walls, bounds);
}

static bool build_walls(pt_preparation *job, pt_hierarchy *out) {
    const pt_world *world = job->world;
    const pt_range last = world->cells[world->cell_count - 1].faces;
    const uint32_t face_count = last.first + last.count;
    wall_builder self = {.job = job,
                         .packs.fit_cone = fit_wall_cone,
                         .slots = pt_temporary_memory(job, face_count, sizeof *self.slots)};
    pt_boxed_item *items = pt_temporary_memory(job, face_count, sizeof *items);
    bool *is_door = pt_temporary_memory(job, face_count, sizeof *is_door);
    self.points = pt_temporary_memory(job, PT_PACK_SIZE, sizeof *self.points);
    if (!self.slots || !self.points || !items || !is_door ||
        !reserve_leaves(job, face_count, &self.packs))
        return false;
    for (uint32_t i = 0; i < world->door_count; i++)
        for (const pt_door_face *leaf = world->doors[i]; leaf; leaf = leaf->next)
            is_door[leaf->face] = true;
    const pt_vec3 origin = middle_of(world->cell_tree->bounds);
    uint32_t count = 0;
    for (const pt_world_cell *cell = world->cells; cell < world->cells + world->cell_count;
         cell++) {
        pt_pack_slot slot = {cell->packs, 0};
        for (uint32_t i = cell->faces.first; i < cell->faces.first + cell->faces.count; i++) {
            self.slots[i] = slot;
            if (world->faces[i].role != PT_ROLE_PORTAL || is_door[i])
                items[count++] =
                    (pt_boxed_item){pt_float_box_of(bounds_of_face(slot), origin), i, 0};
            slot = pt_next_slot(slot);
        }
    }
    if (!pt_make_leaves(items, count, &(pt_leaf_maker){PT_PACK_SIZE, add_pack, &self}))
        return false;
    out->most_corners = self.most_corners;
    return build_tree(job, &self.packs, &out->walls);
}

// ---- Details ----

static bool add_clusters(pt_preparation *job, leaf_list *list, pt_detail_tree tree,
                         const pt_detail_group *group) {
    if (!tree.is_cluster) {
        for (uint32_t i = 0; i < tree.root.node->count; i++)
            if (!add_clusters(job, list, pt_subtree(tree.root.node, i), group)) return false;
        return true;
    }
    pt_cluster *cluster = tree.root.cluster;
    const bool is_sprite = !cluster->corner_count;
    return add_leaf(job, list, cluster, is_sprite ? group->bounds : pt_cluster_bounds(cluster));
}

static bool build_details(pt_preparation *job, pt_hierarchy *out) {
    const pt_world *world = job->world;
    leaf_list clusters = {.fit_cone = pt_fit_cluster_cone};
    bool *moves = pt_temporary_memory(job, world->group_count, sizeof *moves);
    if (!moves || !reserve_leaves(job, world->face_count, &clusters)) return false;
    for (uint32_t i = 0; i < world->object_count; i++)
        if (world->objects[i].group) moves[world->objects[i].group - world->groups] = true;
    for (uint32_t i = 0; i < world->group_count; i++)
        if (!moves[i] && !add_clusters(job, &clusters, world->groups[i].tree, &world->groups[i]))
            return false;
    return build_tree(job, &clusters, &out->details);
}

const void *pt_prepare_hierarchy(pt_preparation *job) {
    pt_hierarchy *hierarchy = pt_kept_memory(job, 1, sizeof *hierarchy);
    return hierarchy && build_walls(job, hierarchy) && build_details(job, hierarchy) ? hierarchy
                                                                                     : NULL;
}
