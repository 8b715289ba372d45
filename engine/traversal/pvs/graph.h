// A world's portals as a directed graph, with every door open. Mirrors and teleports are not in it:
// what shows in one gets a pass of its own, which starts from the set of the cell beyond.
#pragma once

#include "engine/traversal/preparation.h"

// Coordinates in a portal's plane.
typedef double pt_vec2 __attribute__((vector_size(16)));

// A rectangle in a portal's plane.
typedef struct pt_region {
    pt_vec2 low, high;
} pt_region;

PT_INLINE pt_region pt_region_around(pt_region a, pt_region b) {
    return (pt_region){{lesser(a.low[0], b.low[0]), lesser(a.low[1], b.low[1])},
                       {greater(a.high[0], b.high[0]), greater(a.high[1], b.high[1])}};
}

// A portal with more corners lists none, and its rectangle stands for it.
enum { PT_GRAPH_CORNERS = 12 };

typedef struct pt_graph_portal {
    pt_vec3 origin, axes[2];
    pt_vec3 normal; // The way in which lines of sight pass.
    pt_region bounds;
    double tolerance; // How far rounding may have moved its corners.
    double epsilon;   // A part of it that is no wider than this counts as empty.
    uint32_t target, corner_count;
    const pt_vec2 *corners;
} pt_graph_portal;

typedef struct pt_portal_graph {
    pt_graph_portal *portals;
    uint32_t *first_portal; // For each cell, and then the number of portals.
    uint32_t portal_count;
} pt_portal_graph;

// In temporary memory. False if that runs out.
bool pt_build_portal_graph(pt_preparation *job, pt_portal_graph *out);
