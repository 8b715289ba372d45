// Trees of boxes over all the polygons that do not move, with no regard to cells.
#pragma once

#include "engine/traversal/preparation.h"

// Neighbouring walls, doors, mirrors and teleports.
typedef struct pt_wall_pack {
    uint32_t faces[PT_PACK_SIZE];
    const pt_pack *pack;
} pt_wall_pack;

// A tree's root is NULL if it is empty.
typedef struct pt_hierarchy {
    pt_detail_group walls; // In place of clusters, its leaves are wall packs.
    pt_detail_group details;
    uint32_t most_corners; // Of a wall.
} pt_hierarchy;

pt_preparer pt_prepare_hierarchy;
