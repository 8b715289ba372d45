// Finds cells that share space. The engine draws such a world, but the reference, which ignores
// cells, would see the walls of one cell inside the other.
#pragma once

#include "scenes/model/scene.h"

typedef struct cell_overlap {
    bool found;
    uint32_t cells[2];
    char description[400]; // Names the two cells, a point in both, and the remedy.
} cell_overlap;

// Reports one pair that overlaps by more than rounding explains. Fails only if out of memory.
pt_status find_cell_overlap(const scene *source, cell_overlap *out, pt_error *err);
