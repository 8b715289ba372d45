// Turns one owner's loose polygons into clusters.
#pragma once

#include "engine/world/build.h"

typedef struct pt_cluster_list {
    pt_cluster **items;
    uint32_t count;
} pt_cluster_list;

// A polygon of this many points becomes at most this many triangles and quadrilaterals.
static inline uint32_t pt_detail_parts(uint32_t point_count) { return (point_count - 1) / 2; }

// Of the owner's polygons that are of this kind. Resets the scratch, in which the list then lives.
// `sources` must have room for all the parts, or be NULL.
pt_status pt_build_clusters(pt_build *build, pt_owner owner, pt_polygon_kind kind,
                            pt_object_polygon *sources, pt_cluster_list *out);
