// Chooses the planes that divide space, the one that saves most first.
#pragma once

#include "scenes/partition/sight_lines.h"

#define NO_SPLIT UINT32_MAX

// Divides the region on one side of an earlier split, so every prefix of a list is a whole tree.
typedef struct split {
    uint32_t plane;
    uint32_t children[2]; // By bsp_side: a later split, or NO_SPLIT.
    double saved;         // In a frame, by this split and all before it.
} split;

typedef ARRAY(split) split_list;

// With a `max_cells` of 0 it stops where more cells no longer pay, and otherwise at that count or
// when no plane is left. The planes of fences are added to the set. False if out of memory. Free
// *out in either case.
bool splits_choose(occluder_set *set, const sight_lines *sample, uint32_t max_cells,
                   split_list *out);
