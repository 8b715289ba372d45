#include "engine/traversal/cell_cache.h"

// The camera's cells serve all the tiles of a view. Those in a mirror serve one pass.
pt_projected_cell *pt_cache_cell(pt_walk *walk, uint32_t cell) {
    const pt_viewpoint *viewpoint = walk->pass.viewpoint;
    const pt_world_cell *source = &walk->world->cells[cell];
    const size_t bytes = pt_projected_bytes(source);
    const size_t mark_bytes = pt_entry_count(source) * sizeof(pt_polygon_marks);
    pt_arena *memory = viewpoint->bounces ? &walk->scratch.tile : &walk->scratch.view;
    pt_cell_marks *marks =
        pt_needed(&walk->scratch, pt_arena_take(memory, sizeof *marks + bytes + mark_bytes));
    pt_projected_cell *projected = (pt_projected_cell *)(marks + 1);
    *marks = (pt_cell_marks){.polygons = memset((char *)projected + bytes, 0, mark_bytes)};
    pt_project_cell(walk->world, viewpoint, cell, walk->listing, projected);
    walk->cells[cell] = (pt_projected_slot){viewpoint->serial, projected};
    return projected;
}
