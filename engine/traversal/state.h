// What a worker knows and collects while it walks the cells of a tile.
#pragma once

#include "engine/base/scratch.h"
#include "engine/traversal/marks.h"
#include "engine/traversal/preparation.h"
#include "engine/visibility/state.h"

typedef struct pt_projected_slot {
    uint64_t viewpoint_serial;
    pt_projected_cell *projected;
} pt_projected_slot;

typedef enum pt_draw_kind {
    PT_ITEM_PLAIN,
    PT_ITEM_CUTOFF,
    PT_ITEM_MERGED,         // Of several windows, with spans for all the rows of the tile.
    PT_ITEM_HANDED_TO_DRAW, // Of a portal, for the overlay.
} pt_draw_kind;

// Something to fill once the walk is over.
typedef struct pt_draw_item {
    pt_window window;
    uint32_t item;  // A face; of details, the cell.
    uint16_t depth; // Of the cell behind an opening.
    uint16_t kind;  // A pt_draw_kind.
} pt_draw_item;

typedef struct pt_draw_list {
    pt_draw_item *items;
    uint32_t count, capacity;
} pt_draw_list;

// One run of a variant. The first covers a tile, and each mirror and teleport that shows there gets
// its own.
typedef struct pt_pass {
    const pt_viewpoint *viewpoint;
    pt_window bounds;
    uint32_t cell, depth;
    uint32_t serial; // Never 0.
} pt_pass;

// A walk with loose frusta may make this many visits, and more for each cell that it finds.
enum { PT_FREE_VISITS = 256, PT_VISITS_PER_CELL = 16 };

typedef struct pt_budget {
    int64_t visits_left;
} pt_budget;

PT_INLINE pt_budget full_budget(void) { return (pt_budget){PT_FREE_VISITS}; }

typedef struct pt_walk {
    const pt_world *world;
    pt_limits limits;
    pt_pass pass;
    bool outlines_portals;
    pt_draw_list walls, details, openings, portals;
    pt_scratch scratch;
    // Indexed by cell. Only the pages that a view touches cost memory.
    pt_projected_slot *camera_cells, *bounce_cells;
    pt_projected_slot *cells; // Whichever of those the pass uses.
    uint64_t viewpoint_serial;
    uint32_t cell_capacity;
    pt_listing listing; // The variant's.
    uint64_t serial;
    pt_counters counters;
    pt_budget budget;
    const pt_projected_cell **way_from_eye; // By depth; kept by loose frusta.
    const void *prepared;                   // What the variant's preparer returned.
    // For a variant that fills as it walks: what is covered so far, and a call that adds the walls
    // that were listed since the last.
    pt_visibility *visibility;
    void (*fill_walls)(struct pt_walk *walk);
    uint32_t filled_walls;
} pt_walk;

// One build of a variant.
typedef struct pt_traversal {
    void (*walk_pass)(pt_walk *walk);
    pt_preparer *prepare; // NULL if it needs no data of its own.
    bool fills_as_it_walks;
} pt_traversal;

void pt_grow_draw_list(pt_walk *walk, pt_draw_list *list);
PT_INLINE void pt_add_draw_item(pt_walk *walk, pt_draw_list *list, pt_draw_item item) {
    if (__builtin_expect(list->count == list->capacity, 0)) pt_grow_draw_list(walk, list);
    list->items[list->count++] = item;
}

void pt_walk_prepare(pt_walk *walk, const pt_world *world, pt_limits limits);
void pt_walk_free(pt_walk *walk);

void pt_walk_begin_pass(pt_walk *walk, pt_pass pass);

// The viewpoint beyond a mirror or teleport, in the tile's memory.
const pt_viewpoint *pt_walk_viewpoint_through(pt_walk *walk, const pt_viewpoint *viewpoint,
                                              uint32_t face);
// A copy there, for which no cell counts as projected.
const pt_viewpoint *pt_walk_renew_viewpoint(pt_walk *walk, pt_viewpoint viewpoint);

// Whether the limits let a line of sight at this depth pass an opening.
PT_INLINE bool pt_may_pass(const pt_walk *walk, uint32_t depth, pt_role role) {
    return depth < walk->limits.depth &&
           (role == PT_ROLE_PORTAL || walk->pass.viewpoint->bounces < walk->limits.bounces);
}

// Marks the window's pixels as having entered the cell, and says whether any had not.
bool pt_note_arrivals(pt_walk *walk, pt_cell_marks *marks, pt_window window);

// Portals that overlap by rounding could multiply the visits to a cell. After 256 visits in one
// pass, the cell therefore skips windows whose pixels have all been there.
PT_INLINE bool pt_is_repeat(pt_walk *walk, pt_cell_marks *marks, pt_window window) {
    enum { UNCHECKED_ARRIVALS = 256 };
    const bool seen = marks->arrivals.pass == walk->pass.serial;
    marks->arrivals.pass = walk->pass.serial;
    marks->arrivals.count = marks->arrivals.count * seen + 1;
    if (__builtin_expect(marks->arrivals.count <= UNCHECKED_ARRIVALS, 1)) return false;
    if (marks->arrivals.count == UNCHECKED_ARRIVALS + 1) marks->arrivals.pixels = NULL;
    return !pt_note_arrivals(walk, marks, window);
}
