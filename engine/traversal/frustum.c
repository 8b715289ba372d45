// No portals: every cell whose box is in view is drawn.
#include "engine/traversal/cell_tree.h"

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) {
    (void)start;
    draw_cells_in_view(walk, tile.rect, NULL);
}
