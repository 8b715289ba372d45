// Tells the tour where a player can go.
#include "scenes/base/failure.h"
#include "scenes/formats/quake/import.h"
#include "scenes/vector.h"

// Over the player's feet. A jump rises about 43.
enum { EYE_HEIGHT = 46, ORIGIN_HEIGHT = 24, WAIST_HEIGHT = 28, JUMP_HEIGHT = 40 };

// A copy of the level's trees, which the tour needs after the file is gone.
typedef struct player_space {
    bsp_tree world, hull;
    const quake_contents *leaves;
} player_space;

static quake_contents contents_at(const player_space *space, pt_vec3 feet, double height) {
    feet.z += height;
    return space->leaves[bsp_leaf_at(&space->world, feet)];
}

// The hull is the level grown by the player's box, clip brushes included. It has not been checked,
// so a damaged one blocks nothing.
static bool fits(const void *context, pt_vec3 feet) {
    const bsp_tree *hull = &((const player_space *)context)->hull;
    const pt_vec3 origin = {feet.x, feet.y, feet.z + ORIGIN_HEIGHT + 1};
    bsp_child child = hull->root;
    for (int depth = 0; depth < BSP_MAX_DEPTH && (uint32_t)child < hull->node_count; depth++) {
        const bsp_node *node = &hull->nodes[child];
        child = node->children[vec3_dot(node->plane.normal, origin) < node->plane.distance];
    }
    return child != QUAKE_HULL_SOLID;
}

static bool is_safe(const void *context, pt_vec3 feet) {
    const quake_contents ground = contents_at(context, feet, -1);
    return ground != QUAKE_HARMFUL && ground != QUAKE_SKY &&
           contents_at(context, feet, WAIST_HEIGHT) == QUAKE_AIR;
}

static const player_space *keep_space(const quake_import *import) {
    const quake_file *file = &import->file;
    scene_builder *builder = import->builder;
    const player_space space = {
        .world = {.nodes = scene_keep(builder, file->nodes, file->node_count, sizeof(bsp_node)),
                  .root = file->models[0].root},
        .hull = {.nodes =
                     scene_keep(builder, file->clip_nodes, file->clip_node_count, sizeof(bsp_node)),
                 .node_count = file->clip_node_count,
                 .root = file->models[0].player_hull},
        .leaves = scene_keep(builder, file->leaves, file->leaf_count, sizeof *file->leaves)};
    return scene_keep(builder, &space, 1, sizeof space);
}

// How surely a player gets there, and how well a tour starts there. 0: not at all.
static int spawn_rank(const quake_entity *entity) {
    static const char *const prefixes[] = {"item_", "weapon_", "info_teleport_destination",
                                           "info_player_"};
    if (strcmp(entity->classname, "info_player_start") == 0) return 5;
    for (int i = 0; i < 4; i++)
        if (strncmp(entity->classname, prefixes[i], strlen(prefixes[i])) == 0) return 1 + i;
    return 0;
}

pt_status quake_hint_tour(const quake_import *import) {
    ARRAY(pt_vec3) spawns = {0};
    if (!array_reserve(&spawns, import->entities.count)) return fail_no_memory(import->err);
    int best_rank = 0;
    for (size_t i = 0; i < import->entities.count; i++) {
        const int rank = spawn_rank(&import->entities.items[i]);
        if (rank == 0) continue;
        pt_vec3 point = import->entities.items[i].origin;
        point.z += 1; // An item's lies on the floor.
        spawns.items[spawns.count++] = point;
        if (rank <= best_rank) continue;
        spawns.items[spawns.count - 1] = spawns.items[0];
        spawns.items[0] = point;
        best_rank = rank;
    }
    scene_tour_hints hints = {.eye_height = EYE_HEIGHT, .has_start = spawns.count > 0};
    if (hints.has_start) {
        hints.start = spawns.items[0];
        hints.player = (player_rules){.spawn_points = scene_keep(import->builder, spawns.items,
                                                                 spawns.count, sizeof(pt_vec3)),
                                      .spawn_count = (uint32_t)spawns.count,
                                      .step_height = JUMP_HEIGHT,
                                      .is_safe = is_safe,
                                      .fits = fits,
                                      .context = keep_space(import)};
    }
    scene_hint_tour(import->builder, &hints);
    array_free(&spawns);
    return PT_OK;
}
