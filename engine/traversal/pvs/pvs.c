// Precomputed visibility, as in Quake: the cells that the eye's cell may see, culled to the tile.
#include "engine/traversal/pvs/sets.h"
#define PT_PREPARE pt_prepare_visible_sets
#include "engine/traversal/cell_tree.h"

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) {
    draw_cells_in_view(walk, tile.rect, pt_visible_from(walk->prepared, start.projected->cell));
}
