// A cell as one viewpoint sees it. A worker makes it on first use, and later tiles reuse it.
#pragma once

#include "engine/projection/boxes.h"
#include "engine/projection/screen_polygon.h"

// An entry of a cell's list: a face, or all the details.
typedef struct pt_entry {
    pt_screen_polygon polygon; // `edges` is NULL until it is projected.
    uint32_t item;             // The face; for the details, the cell.
    uint32_t target;
    pt_role role;
} pt_entry;

typedef struct pt_projected_cell {
    const pt_viewpoint *viewpoint;
    uint32_t cell;
    uint32_t entry_count; // The faces, then the details if there are any.
    uint32_t wall_count, face_count;
    pt_entry entries[]; // The boxes of the groups follow, and then the edges.
} pt_projected_cell;

// What a variant wants of a cell's list.
typedef enum pt_listing {
    PT_LIST_PROJECTED,
    PT_LIST_WALLS_FIRST, // Also projected.
    PT_LIST_UNPROJECTED, // For frusta that are tested in space.
} pt_listing;

PT_INLINE uint32_t pt_entry_count(const pt_world_cell *cell) {
    return cell->faces.count + (cell->groups.count > 0);
}

PT_INLINE size_t pt_list_bytes(const pt_world_cell *cell) {
    return sizeof(pt_projected_cell) + pt_entry_count(cell) * sizeof(pt_entry) +
           cell->groups.count * sizeof(pt_screen_box);
}

// One for each of the cell's groups of details. Set when their entry is projected.
PT_INLINE pt_screen_box *pt_group_boxes(pt_projected_cell *cell) {
    return (pt_screen_box *)&cell->entries[cell->entry_count];
}

PT_INLINE size_t pt_projected_bytes(const pt_world_cell *cell) {
    return pt_whole_lines(pt_list_bytes(cell)) + cell->pack_corners * sizeof(float[PT_EDGE_FLOATS]);
}
