// A cell as one viewpoint sees it. A worker makes it on first use, and later tiles reuse it.
#pragma once

#include "engine/projection/screen_polygon.h"
#include "engine/projection/viewpoint.h"

// An entry of a cell's list: a face or a cluster.
typedef struct pt_entry {
    pt_screen_polygon polygon; // `edges` is NULL until it is projected.
    uint32_t item;
    uint32_t target;
    pt_role role;
} pt_entry;

typedef struct pt_projected_cell {
    const pt_viewpoint *viewpoint;
    uint32_t cell;
    uint32_t entry_count; // The faces, then the clusters.
    uint32_t wall_count, face_count;
    pt_entry entries[]; // The edges follow.
} pt_projected_cell;

// What a variant wants of a cell's list.
typedef enum pt_listing {
    PT_LIST_PROJECTED,
    PT_LIST_WALLS_FIRST, // Also projected.
    PT_LIST_UNPROJECTED, // For frusta that are tested in space.
} pt_listing;

PT_INLINE uint32_t pt_entry_count(const pt_world_cell *cell) {
    return cell->faces.count + cell->clusters.count;
}

PT_INLINE size_t pt_list_bytes(const pt_world_cell *cell) {
    return sizeof(pt_projected_cell) + pt_entry_count(cell) * sizeof(pt_entry);
}

PT_INLINE size_t pt_projected_bytes(const pt_world_cell *cell) {
    return pt_whole_lines(pt_list_bytes(cell)) + cell->pack_corners * sizeof(float[PT_EDGE_FLOATS]);
}
