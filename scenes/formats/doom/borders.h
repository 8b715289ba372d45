// The borders between the leaves of a line tree, and the sector that each leaf is in.
#pragma once

#include "scenes/formats/doom/line_tree.h"

// Twice the number of a line, plus 0 for its front or 1 for its back.
typedef uint32_t line_side;

static inline const map_line *line_side_line(const doom_map *map, line_side sidedef) {
    return &map->lines.items[sidedef / 2];
}

static inline const map_side *line_side_def(const doom_map *map, line_side sidedef) {
    return &map->sides.items[line_side_line(map, sidedef)->sides[sidedef % 2]];
}

// Each pair holds the right side, looking from ends[0] to ends[1], and then the left.
typedef struct leaf_border {
    map_point ends[2];
    uint32_t leaves[2];    // The space around the tree's box is the leaf after the last.
    line_side sidedefs[2]; // The sidedef seen from each leaf, or MAP_NONE.
} leaf_border;

static inline bool border_is_bare(const leaf_border *border) {
    return border->sidedefs[0] == MAP_NONE && border->sidedefs[1] == MAP_NONE;
}

typedef struct leaf_map {
    ARRAY(leaf_border) borders; // A node's come before its children's.
    uint32_t leaf_count;
    uint32_t *sectors; // By leaf: a representative, or MAP_NONE in the void.
} leaf_map;

// The caller frees *leaves, also after a failure.
pt_status leaf_map_build(const doom_map *map, const line_tree *tree, leaf_map *leaves,
                         pt_error *err);
void leaf_map_free(leaf_map *leaves);

// The last step of leaf_map_build. False if memory runs out.
bool leaf_map_find_sectors(const doom_map *map, leaf_map *leaves);
