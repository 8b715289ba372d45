// A compiled world: what traversal and filling read.
#pragma once

#include "engine/world/bvh.h"
#include "engine/world/detail_tree.h"
#include "engine/world/mipmap.h"
#include <pthread.h>

enum { PT_FULL_LIGHT = 1 << 15 };

// Settles depth ties: a detail shows on the wall it lies on, and nothing shows on a mirror's back.
#define PT_DEPTH_BIAS 0x1p-16

// What a polygon is to the walk, now: a door is a wall or a portal.
typedef enum __attribute__((packed)) pt_role {
    PT_ROLE_WALL,
    PT_ROLE_DETAILS, // All of a cell's, as one entry of its list.
    PT_ROLE_PORTAL,  // This role and the following ones are entered.
    PT_ROLE_TELEPORT,
    PT_ROLE_MIRROR,
} pt_role;

// A face of a cell or a member of a cluster.
typedef struct pt_face {
    uint32_t id;
    uint32_t target; // Of a wall or a mirror, its own cell.
    // Walls that get the same colour at every point share one. A plain portal has 0, which is
    // blank.
    uint32_t surface;
    // How far the cell reaches behind the face's plane. Rounding can tilt a narrow face so that its
    // plane cuts through the cell.
    float overhang;
    uint16_t corner_count;
    uint16_t rank; // Its place in the cell when the walls come first.
    pt_role role;
    bool is_grate;
} pt_face;

// One texture coordinate, in repeats: gradient . (point - anchor) + at_anchor.
typedef struct pt_coordinate {
    pt_vec3 gradient;
    double at_anchor;
} pt_coordinate;

typedef struct pt_texturing {
    pt_coordinate u, v;
} pt_texturing;

typedef struct pt_lighting {
    pt_texturing texturing;
    const pt_mipmap *map;
} pt_lighting;

// What shading needs of a polygon.
typedef struct pt_surface {
    uint32_t color;         // Lit; what flat shading shows.
    uint16_t light;         // Up to PT_FULL_LIGHT.
    uint8_t kind;           // A pt_material_kind.
    bool is_infinitely_far; // As the sky is.
    uint32_t texture;
    uint32_t lighting; // 0: none.
    pt_vec3 normal;    // Toward the front; for a face, into its cell.
    pt_vec3 anchor;    // The first corner.
    pt_texturing texturing;
} pt_surface;

// What cells list: an object, a sprite, or all the fixed clusters that touch the same cells.
typedef struct pt_detail_group {
    pt_detail_tree tree;
    pt_bounds bounds;
} pt_detail_group;

typedef struct pt_index_list {
    uint32_t *items;
    uint32_t count, capacity;
} pt_index_list;

typedef struct pt_world_cell {
    const pt_pack *packs;
    pt_range faces;
    pt_index_list groups; // Ascending, so that the picture does not depend on what moved when.
    uint32_t wall_count;
    uint32_t pack_corners; // The sum of corner_count over the packs.
} pt_world_cell;

// What only placing things in cells needs.
typedef struct pt_cell_volume {
    pt_vec3 middle;
    double tolerance;
    uint32_t leaf; // Its node of the cell tree.
} pt_cell_volume;

typedef struct pt_door_face {
    struct pt_door_face *next;
    uint32_t cell, face;
    pt_role open_role;
} pt_door_face;

// A detail, or a triangle or quadrilateral cut from one.
typedef struct pt_detail_part {
    pt_vec3 points[PT_MAX_DETAIL_CORNERS];
    uint32_t count;
} pt_detail_part;

// A part of an object, in the object's own space.
typedef struct pt_object_polygon {
    pt_detail_part part;
    pt_vec3 normal;
    pt_mapping mapping, light_mapping;
} pt_object_polygon;

// Of a group that can move.
typedef struct pt_group_links {
    pt_index_list cells; // Where it is listed.
    bool hidden;         // Then that is nowhere.
} pt_group_links;

// A surface's part in the list of those whose flat colour comes from one texture.
typedef struct pt_texture_use {
    uint32_t next; // A surface + 1, or 0.
    float light;
} pt_texture_use;

typedef struct pt_world_object {
    pt_detail_group *group;      // NULL if it has nothing to draw.
    pt_object_polygon *polygons; // One for each face from `first_face` on.
    uint32_t first_face;
    pt_bounds bounds; // In its own space.
    pt_group_links links;
} pt_world_object;

// What a variant has prepared for a world. It lies in its own `memory`.
typedef struct pt_prepared {
    const struct pt_prepared *next;
    const pt_variant *variant;
    const void *data;
    pt_arena memory;
    pt_preparation_cost cost;
} pt_prepared;

struct pt_world {
    pt_world_cell *cells;
    pt_cell_volume *volumes;
    pt_bvh_node *cell_tree;
    pt_face *faces;
    pt_surface *surfaces;           // Those of a cluster follow each other.
    const pt_transform **teleports; // One per face; set for teleports only.
    pt_lighting *lightings;
    pt_detail_group *groups;     // The fixed ones, the objects', and then one per sprite.
    pt_index_list touched_cells; // Scratch for listing one.
    pt_mipmap *textures;
    uint32_t *first_uses;         // One per texture: a surface + 1, or 0.
    pt_texture_use *texture_uses; // One per surface.
    pt_door_face **doors;
    pt_world_object *objects;
    pt_sprite *sprites;
    pt_group_links *sprite_links;
    pt_index_list moved_sprites; // Those that have ever been.
    pt_pack *sky_cube;           // PT_SKY_PIECES polygons around the origin.
    uint32_t cell_count, face_count, surface_count, group_count, lighting_count, door_count,
        object_count;
    uint32_t fixed_group_count, sprite_count, texture_count;
    uint32_t first_sprite_id;
    double detail_depth_scale; // Over 1 if details win ties in depth with walls.
    bool has_one_sided_portals;
    pt_arena memory;
    // Only these change while the world is drawn. The list grows at its head, under the lock.
    const pt_prepared *_Atomic prepared;
    pthread_mutex_t preparing;
};

static inline pt_detail_group *pt_group_of_sprite(const pt_world *world, uint32_t sprite) {
    return &world->groups[world->group_count - world->sprite_count + sprite];
}

static inline pt_surface *pt_surface_of(const pt_world *world, uint32_t face) {
    return &world->surfaces[world->faces[face].surface];
}

// It takes two cache lines.
PT_INLINE void pt_fetch_surface(const pt_surface *surface) {
    __builtin_prefetch(surface);
    __builtin_prefetch(&surface->texturing.v);
}

// A blank one.
static inline pt_surface *pt_add_surface(pt_world *world, uint32_t face) {
    world->faces[face].surface = world->surface_count;
    world->surfaces[world->surface_count] = (pt_surface){0};
    return &world->surfaces[world->surface_count++];
}

static inline pt_pack_slot pt_slot_in_cell(const pt_world *world, uint32_t cell, uint32_t face) {
    return pt_slot_of(world->cells[cell].packs, face - world->cells[cell].faces.first);
}

// For a face of any cell, which it has to search for.
pt_pack_slot pt_find_slot(const pt_world *world, uint32_t face);

// How far a point is in front of a surface's plane.
static inline double pt_height_above(const pt_surface *surface, pt_vec3 point) {
    return dot(surface->normal, sub(point, surface->anchor));
}

// The axes of a square of the sky texture.
typedef struct pt_sky_side {
    pt_vec3 forward, right, down;
} pt_sky_side;
// The top and bottom are cut along their diagonals. Then two lines, not three, decide each pixel
// at a corner, and rounding cannot leave one out.
enum { PT_SKY_SIDES = 6, PT_SKY_PIECES = 12 };
static inline int pt_side_of_sky_piece(int piece) { return piece < 4 ? piece : 3 + piece / 4; }
extern const pt_sky_side pt_sky_sides[PT_SKY_SIDES];
