// Potentially visible sets: for each cell, the cells that a line of sight from it may reach.
#pragma once

#include "engine/traversal/preparation.h"

typedef struct pt_visible_sets {
    // For each cell, a bit for each node of the world's cell tree: whether a cell below that may be
    // visible. NULL in a world with too many cells, where all count as visible.
    uint64_t *rows;
    size_t row_words;
} pt_visible_sets;

// Returns a pt_visible_sets. `budget` limits the work, in the units of pt_flow.
const void *pt_compute_visible_sets(pt_preparation *job, uint64_t budget);

pt_preparer pt_prepare_visible_sets; // With the usual budget.

PT_INLINE const uint64_t *pt_visible_from(const pt_visible_sets *sets, uint32_t cell) {
    return sets->rows ? &sets->rows[cell * sets->row_words] : NULL;
}
