// Details are kept in clusters of neighbours, and clusters in trees of boxes.
#pragma once

#include "engine/world/pack.h"

enum { PT_CLUSTER_SIZE = 2 * PT_PACK_SIZE, PT_NODE_WIDTH = 16, PT_MAX_DETAIL_CORNERS = 4 };

// Triangles and quadrilaterals, all opaque or all masked. Larger polygons are cut into those.
typedef struct pt_cluster {
    pt_range faces;
    uint32_t first_surface;
    uint32_t corner_count; // A triangle among quadrilaterals repeats its first. 0: one sprite.
    uint32_t two_sided;    // A bit for each polygon.
    bool masked;
    _Alignas(PT_CACHE_LINE) pt_pack_vec3 corners[]; // corner_count for each pack.
} pt_cluster;

static inline size_t pt_cluster_bytes(uint32_t polygon_count, uint32_t corner_count) {
    const size_t packs = (polygon_count + PT_PACK_SIZE - 1) / PT_PACK_SIZE;
    return sizeof(pt_cluster) + packs * corner_count * sizeof(pt_pack_vec3);
}

static inline pt_vec3 pt_cluster_corner(const pt_cluster *cluster, uint32_t polygon,
                                        uint32_t corner) {
    return pt_pack_lane(&cluster->corners[polygon / PT_PACK_SIZE * cluster->corner_count + corner],
                        polygon % PT_PACK_SIZE);
}

// `points` has 3 or 4.
void pt_set_cluster_polygon(pt_cluster *cluster, uint32_t polygon, const pt_vec3 *points,
                            uint32_t count);
pt_bounds pt_cluster_bounds(const pt_cluster *cluster); // Not for a sprite.

typedef union pt_node_child {
    struct pt_detail_node *node;
    pt_cluster *cluster;
} pt_node_child;

// The children's boxes lie side by side, in floats that are measured from `origin`.
typedef struct pt_detail_node {
    pt_vec3 origin;
    double reach; // No box goes further from the origin along any axis.
    uint32_t count;
    uint32_t clusters; // A bit for each child that is one.
    _Alignas(PT_CACHE_LINE) float middle[3][PT_NODE_WIDTH];
    float half[3][PT_NODE_WIDTH];
    // A cone around the normals of a cluster: its axis, and the sine of its half angle. The axis is
    // 0 if the child shows a front from every side.
    float cone_axis[3][PT_NODE_WIDTH], cone_sine[PT_NODE_WIDTH];
    pt_node_child children[PT_NODE_WIDTH];
} pt_detail_node;

typedef struct pt_detail_tree {
    pt_node_child root;
    bool is_cluster;
} pt_detail_tree;

static inline pt_detail_tree pt_subtree(const pt_detail_node *node, uint32_t child) {
    return (pt_detail_tree){node->children[child], node->clusters >> child & 1};
}

// A tree over at least one cluster, in `memory`. Its root is NULL if that runs out.
pt_detail_tree pt_build_detail_tree(pt_cluster *const *clusters, uint32_t count, pt_arena *memory,
                                    pt_arena *scratch);

// Sets the boxes of a tree that is new or whose clusters have moved, and returns the whole's.
pt_bounds pt_fit_detail_tree(pt_detail_tree tree);

// Sets a child's cone around these unit normals, or around those of the cluster that it is.
void pt_fit_cone(pt_detail_node *node, uint32_t child, const pt_vec3 *normals, uint32_t count);
void pt_fit_cluster_cone(pt_detail_node *node, uint32_t child);
