// Turns a BSP tree into the boundaries of its leaves, which are convex and so can serve as cells.
#pragma once

#include <portaltile.h>

enum {
    BSP_MAX_DEPTH = 2048,
    BSP_MAX_PIECES = 1 << 23,
};

// In front of it, normal . point > distance. The normal may have any length but 0. Where planes
// with small integer coefficients meet, every piece gets the same bits for the corner.
typedef struct bsp_plane {
    pt_vec3 normal;
    double distance;
} bsp_plane;

typedef enum bsp_side { BSP_FRONT, BSP_BACK } bsp_side;

// A node's index or, if negative, leaf number -1 - child. Several children may name one leaf, as
// all solid space does in Quake.
typedef int32_t bsp_child;

static inline bsp_child bsp_leaf_child(uint32_t leaf) { return -1 - (int32_t)leaf; }
static inline uint32_t bsp_child_leaf(bsp_child child) { return (uint32_t)(-1 - child); }

typedef struct bsp_node {
    bsp_plane plane;
    bsp_child children[2]; // By bsp_side.
} bsp_node;

typedef struct bsp_tree {
    const bsp_node *nodes;
    uint32_t node_count;
    bsp_child root;
    pt_vec3 low, high; // The box that the tree divides.
    double epsilon;    // A point this near to a plane is on it.
} bsp_tree;

// The leaf behind a side of the box, and the node of a piece that lies there.
#define BSP_OUTSIDE UINT32_MAX

// A convex polygon with one leaf on each side. Its points run counter-clockwise seen from the
// front. The sides of the box face inwards.
typedef struct bsp_piece {
    uint32_t node;      // On whose plane it lies.
    uint32_t leaves[2]; // By bsp_side; never equal.
    uint32_t first_point, point_count;
} bsp_piece;

// The pieces that name a leaf close it. A node's pieces are adjacent, and precede its children's.
typedef struct bsp_boundaries {
    bsp_piece *pieces;
    pt_vec3 *points;
    uint32_t piece_count, point_count;
} bsp_boundaries;

// Refuses a tree that is too deep, has a bad plane, or reaches a node twice or one that it lacks.
// Leaf numbers are the caller's to check. *out is empty on failure.
pt_status bsp_find_boundaries(const bsp_tree *tree, bsp_boundaries *out, pt_error *err);
void bsp_boundaries_free(bsp_boundaries *boundaries);

// For a tree that bsp_find_boundaries accepts. A point on a plane counts as in front of it.
uint32_t bsp_leaf_at(const bsp_tree *tree, pt_vec3 point);
