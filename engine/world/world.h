// A compiled world: what traversal and filling read.
#pragma once

#include "engine/world/bvh.h"
#include "engine/world/mipmap.h"

enum {
    PT_PACK_SIZE = 8,
    PT_MIN_CORNERS = 4,
    PT_CLUSTER_SIZE = 2 * PT_PACK_SIZE,
    PT_FULL_LIGHT = 1 << 15,
};

typedef struct pt_pack_vec3 {
    double x[PT_PACK_SIZE], y[PT_PACK_SIZE], z[PT_PACK_SIZE];
} pt_pack_vec3;

// Up to eight polygons side by side, so that vector lanes project them together. A polygon with
// fewer corners than the pack repeats its first. Packs of one owner follow each other in memory.
typedef struct pt_pack {
    uint32_t corner_count;
    _Alignas(PT_CACHE_LINE) double back_shows[PT_PACK_SIZE]; // 1 or 0.
    pt_pack_vec3 normal;                                     // Zero in unused lanes.
    pt_pack_vec3 corners[];
} pt_pack;

static inline size_t pt_pack_bytes(uint32_t corner_count) {
    return sizeof(pt_pack) + corner_count * sizeof(pt_pack_vec3);
}
static inline pt_pack *pt_next_pack(const pt_pack *pack) {
    return (pt_pack *)&pack->corners[pack->corner_count];
}
static inline pt_vec3 pt_pack_lane(const pt_pack_vec3 *vectors, uint32_t lane) {
    return (pt_vec3){vectors->x[lane], vectors->y[lane], vectors->z[lane]};
}

// What a polygon is to the walk, now: a door is a wall or a portal.
typedef enum __attribute__((packed)) pt_role {
    PT_ROLE_WALL,
    PT_ROLE_CLUSTER,
    PT_ROLE_PORTAL, // This role and the following ones are entered.
    PT_ROLE_TELEPORT,
    PT_ROLE_MIRROR,
} pt_role;

// A face of a cell or a member of a cluster.
typedef struct pt_face {
    uint32_t id;
    uint32_t target;
    uint32_t merged_surface; // The face whose surface paints a cell's wall: the first of those that
                             // share it.
    // How far the cell reaches behind the face's plane. Rounding can tilt a narrow face so that its
    // plane cuts through the cell.
    float overhang;
    uint16_t corner_count;
    uint16_t rank; // Its place in the cell when the walls come first.
    pt_role role;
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

// How a polygon looks.
typedef struct pt_surface {
    uint32_t color; // Lit; what flat shading shows.
    uint16_t light; // Up to PT_FULL_LIGHT.
    uint8_t kind;   // A pt_material_kind.
    uint32_t texture;
    uint32_t lighting; // 0: none.
    pt_vec3 normal;    // Toward the front; for a face, into its cell.
    pt_vec3 anchor;    // The first corner.
    pt_texturing texturing;
} pt_surface;

// Details that are tested together. Sprites have no packs, since each view turns them.
typedef struct pt_cluster {
    pt_bounds bounds;
    pt_range faces;
    pt_pack *packs;
} pt_cluster;

typedef struct pt_index_list {
    uint32_t *items;
    uint32_t count, capacity;
} pt_index_list;

typedef struct pt_world_cell {
    const pt_pack *packs;
    pt_range faces;
    pt_index_list clusters; // Ascending, so that the picture does not depend on what moved when.
    uint32_t wall_count;
    uint32_t pack_corners; // The sum of corner_count over the packs.
} pt_world_cell;

// What only placing things in cells needs.
typedef struct pt_cell_volume {
    pt_vec3 middle;
    double tolerance;
} pt_cell_volume;

typedef struct pt_door_face {
    struct pt_door_face *next;
    uint32_t cell, face;
    pt_role open_role;
} pt_door_face;

// A polygon of an object, in the object's own space.
typedef struct pt_object_polygon {
    const pt_vec3 *points;
    uint32_t point_count;
    pt_vec3 normal;
    pt_mapping mapping, light_mapping;
} pt_object_polygon;

typedef struct pt_world_object {
    pt_range clusters;
    pt_object_polygon *polygons; // In the order of its clusters' faces.
    pt_bounds bounds;            // In its own space.
} pt_world_object;

struct pt_world {
    pt_world_cell *cells;
    pt_cell_volume *volumes;
    pt_bvh_node *cell_tree;
    pt_face *faces;
    pt_surface *surfaces;           // One per face.
    const pt_transform **teleports; // One per face; set for teleports only.
    pt_lighting *lightings;
    pt_cluster *clusters;
    pt_index_list *cluster_cells; // Where each cluster of an object is listed.
    pt_index_list touched_cells;  // Scratch for moving one.
    pt_mipmap *textures;
    pt_door_face **doors;
    pt_world_object *objects;
    pt_sprite *sprites;
    pt_pack *sky_cube; // PT_SKY_PIECES polygons around the origin.
    uint32_t cell_count, face_count, cluster_count, lighting_count, door_count, object_count;
    uint32_t first_sprite_id;
    bool biases_details; // They win ties in depth with walls.
    pt_arena memory;
};

// How far a point is in front of a surface's plane.
static inline double pt_height_above(const pt_surface *surface, pt_vec3 point) {
    return dot(surface->normal, sub(point, surface->anchor));
}

// A polygon of one owner's packs.
typedef struct pt_pack_slot {
    const pt_pack *pack;
    uint32_t lane;
} pt_pack_slot;

static inline pt_pack_slot pt_slot_of(const pt_pack *packs, uint32_t index) {
    for (; index >= PT_PACK_SIZE; index -= PT_PACK_SIZE) packs = pt_next_pack(packs);
    return (pt_pack_slot){packs, index};
}
static inline pt_pack_slot pt_next_slot(pt_pack_slot slot) {
    return pt_slot_of(slot.pack, slot.lane + 1);
}
static inline pt_vec3 pt_slot_corner(pt_pack_slot slot, uint32_t corner) {
    return pt_pack_lane(&slot.pack->corners[corner], slot.lane);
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
