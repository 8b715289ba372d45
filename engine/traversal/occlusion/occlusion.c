// No portals and no cells: trees of boxes over all polygons are walked from near to far, and a box
// is skipped if what is already drawn hides it.
#include "engine/traversal/occlusion/hierarchy.h"
#define PT_PREPARE pt_prepare_hierarchy
#define PT_FILLS_AS_IT_WALKS true
#include "engine/traversal/conservative.h"

#include "engine/traversal/queries.h"
#include "engine/visibility/trees.h"

typedef struct search {
    pt_walk *walk;
    // Both are the tile. Which of them a queued tree points to tells what its leaves are.
    pt_window for_walls, for_details;
    float *edges; // Room for those of a pack.
} search;

static void list_face(pt_walk *walk, uint32_t face, pt_role role, pt_window window) {
    pt_draw_item item = {window, face, (uint16_t)(walk->pass.depth + 1), PT_ITEM_PLAIN};
    const bool passes = role != PT_ROLE_WALL && pt_may_pass(walk, walk->pass.depth, role);
    if (role != PT_ROLE_WALL && !passes) item.kind = PT_ITEM_CUTOFF;
    PT_COUNT(walk, polygons_drawn, role == PT_ROLE_WALL);
    PT_COUNT(walk, cutoffs, item.kind == PT_ITEM_CUTOFF);
    pt_add_draw_item(walk, passes ? &walk->openings : &walk->walls, item);
}

static void draw_walls(const search *self, const pt_wall_pack *walls, float nearest) {
    pt_walk *walk = self->walk;
    const pt_window tile = self->for_walls;
    pt_rect rects[PT_PACK_SIZE];
    pt_project_pack(walk->pass.viewpoint, walls->pack, rects, self->edges);
    PT_COUNT(walk, frustum_tests, walls->pack->face_count);
    for (uint32_t lane = 0; lane < walls->pack->face_count; lane++) {
        if (!rects_meet(tile.rect, rects[lane])) continue;
        const pt_face *face = &walk->world->faces[walls->faces[lane]];
        const pt_screen_box box = {rect_overlap(tile.rect, rects[lane]), nearest};
        if (face->role == PT_ROLE_PORTAL || !pt_box_may_show(walk->visibility, tile, box)) continue;
        const pt_screen_polygon polygon = {rects[lane], self->edges + lane, face->corner_count};
        pt_window window;
        PT_COUNT(walk, polygon_clips, 1);
        if (pt_clip_and_keep(&walk->scratch, tile, &polygon, &window))
            list_face(walk, walls->faces[lane], face->role, window);
    }
    walk->fill_walls(walk);
}

static void queue_tree(pt_walk *walk, const pt_detail_group *group, const pt_window *tile) {
    if (!group || !group->tree.root.node) return;
    pt_screen_box box = pt_project_bounds(walk->pass.viewpoint, &group->bounds);
    if (!rects_meet(tile->rect, box.rect)) return;
    box.rect = rect_overlap(tile->rect, box.rect);
    PT_RESERVE(&walk->scratch, &walk->visibility->queue, 1);
    pt_enqueue_tree(&walk->visibility->queue, box, group->tree, tile);
}

// The tree has each sprite where it stood at first. One that has moved may so be drawn twice.
static void queue_moving_things(pt_walk *walk, const pt_window *tile) {
    const pt_world *world = walk->world;
    for (uint32_t i = 0; i < world->object_count; i++)
        if (!world->objects[i].links.hidden) queue_tree(walk, world->objects[i].group, tile);
    for (uint32_t i = 0; i < world->moved_sprites.count; i++)
        queue_tree(walk, pt_group_of_sprite(world, world->moved_sprites.items[i]), tile);
}

PT_INLINE void draw_cluster(pt_visibility *state, const pt_queued_tree *leaf) {
    const pt_world *world = state->world;
    const pt_cluster *cluster = leaf->root.cluster;
    const bool is_sprite = !cluster->corner_count;
    if (is_sprite &&
        world->sprite_links[world->faces[cluster->faces.first].id - world->first_sprite_id].hidden)
        return;
    pt_draw_cluster(state, cluster, *leaf->window, leaf->box.rect);
}

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) {
    (void)start;
    const pt_hierarchy *all = walk->prepared;
    pt_visibility *state = walk->visibility;
    const search self = {walk, tile, tile,
                         scratch_memory(walk, all->most_corners * sizeof(float[PT_EDGE_FLOATS]))};
    queue_tree(walk, &all->walls, &self.for_walls);
    queue_tree(walk, &all->details, &self.for_details);
    queue_moving_things(walk, &self.for_details);
    // Each cluster is drawn when the next leaf has been found, so that its fetch has had time.
    pt_queued_tree waiting = {0};
    while (!pt_queue_is_empty(&state->queue)) {
        const pt_queued_tree next = pt_dequeue_tree(&state->queue);
        PT_COUNT(walk, frustum_tests, 1);
        if (!pt_box_may_show(state, tile, next.box)) continue;
        if (!next.is_cluster) {
            pt_queue_children(state, &next);
            continue;
        }
        const bool is_cluster = next.window == &self.for_details;
        if (is_cluster) pt_fetch_cluster(next.root.cluster);
        if (waiting.window) draw_cluster(state, &waiting);
        waiting = is_cluster ? next : (pt_queued_tree){0};
        if (!is_cluster)
            draw_walls(&self, (const pt_wall_pack *)next.root.cluster, next.box.nearest);
    }
    if (waiting.window) draw_cluster(state, &waiting);
}
