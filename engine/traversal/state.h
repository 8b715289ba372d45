// What a worker knows and collects while it walks the cells of a tile.
#pragma once

#include "engine/projection/viewpoint.h"
#include "engine/projection/window.h"
#include <setjmp.h>

typedef struct pt_tile_spans {
    _Alignas(PT_CACHE_LINE) pt_span rows[PT_MAX_TILE_HEIGHT];
} pt_tile_spans;

// The edges of a pack are stored side by side too: these are offsets from a polygon's lane.
enum {
    PT_EDGE_SLOPE = 0,
    PT_EDGE_LEFT = PT_PACK_SIZE,
    PT_EDGE_RIGHT = 2 * PT_PACK_SIZE,
    PT_EDGE_FLOATS = 3 * PT_PACK_SIZE,
};

// A polygon, or a cluster's box, on the screen.
typedef struct pt_screen_polygon {
    pt_rect rect; // PT_NO_RECT if it faces away or misses the frame.
    const float *edges;
    uint32_t edge_count; // PT_MIN_CORNERS can always be read.
} pt_screen_polygon;

// An entry of a cell's list.
typedef struct pt_entry {
    pt_screen_polygon polygon;
    uint32_t item; // A face, or a cluster.
    uint32_t target;
    uint32_t drawn, opened; // The last pass in which that happened.
    pt_role role;
} pt_entry;

// A cell as one view sees it. A worker makes it on first use and keeps it as long as the view.
typedef struct pt_projected_cell {
    const pt_viewpoint *viewpoint;
    uint32_t cell;
    uint32_t entry_count; // The faces, then the clusters.
    uint32_t wall_count, face_count;
    struct {
        uint32_t pass, count;
        uint64_t *pixels; // A bit for each of the pass's that has come in, once `count` is large.
    } arrivals;
    // For variants that keep notes on cells. They hold only if `pass` is the current one.
    struct {
        uint32_t pass, depth;
        bool pending;
        pt_rect rect;
        struct pt_projected_cell *next;
    } marks;
    pt_entry entries[];
} pt_projected_cell;

typedef struct pt_projected_slot {
    uint64_t viewpoint_serial;
    pt_projected_cell *projected;
} pt_projected_slot;

typedef enum pt_draw_kind {
    PT_ITEM_PLAIN,
    PT_ITEM_CUTOFF,
    PT_ITEM_MERGED,         // Several walls, with spans for all the rows of the tile.
    PT_ITEM_HANDED_TO_DRAW, // Of a portal, for the overlay.
} pt_draw_kind;

// Something to fill once the walk is over.
typedef struct pt_draw_item {
    pt_window window;
    const pt_viewpoint *viewpoint;
    uint32_t item;
    uint16_t depth; // Of the cell behind an opening.
    uint16_t kind;  // A pt_draw_kind.
} pt_draw_item;

typedef struct pt_draw_list {
    pt_draw_item *items;
    uint32_t count, capacity;
} pt_draw_list;

// One run of a variant. It covers a tile; under PT_DRAW_WHOLE, each mirror and teleport seen in
// the tile then gets a pass of its own.
typedef struct pt_pass {
    const pt_viewpoint *viewpoint;
    pt_window bounds;
    uint32_t cell, depth;
    uint32_t serial; // Never 0.
} pt_pass;

typedef struct pt_walk {
    const pt_world *world;
    pt_limits limits;
    pt_pass pass;
    bool outlines_portals;
    pt_draw_list walls, clusters, openings, portals;
    pt_arena tile_memory, view_memory;
    // The sights of the latest view with each number of bounces. A walk is done with one such view
    // before it makes the next, so memory does not grow with the number of mirrors that it meets.
    pt_arena bounce_memory[PT_MAX_BOUNCES];
    // Indexed by cell or cluster. Only the pages that a view touches cost memory.
    pt_projected_slot *camera_cells, *bounce_cells;
    uint64_t *cluster_passes;
    uint32_t cell_capacity, cluster_capacity;
    uint64_t serial;
    pt_counters counters;
    jmp_buf out_of_memory; // Set for each frame, so that the walk need not check what it calls.
} pt_walk;

typedef void pt_traversal(pt_walk *walk);

PT_INLINE void *pt_needed(pt_walk *walk, void *memory) {
    if (!memory) longjmp(walk->out_of_memory, 1);
    return memory;
}
PT_INLINE void *pt_tile_memory(pt_walk *walk, size_t bytes) {
    return pt_needed(walk, pt_arena_take(&walk->tile_memory, bytes));
}

void pt_grow_draw_list(pt_walk *walk, pt_draw_list *list);
PT_INLINE void pt_add_draw_item(pt_walk *walk, pt_draw_list *list, pt_draw_item record) {
    if (__builtin_expect(list->count == list->capacity, 0)) pt_grow_draw_list(walk, list);
    list->items[list->count++] = record;
}

// False if out of memory.
bool pt_walk_prepare(pt_walk *walk, const pt_world *world);
void pt_walk_free(pt_walk *walk);

void pt_walk_begin_pass(pt_walk *walk, pt_pass pass);

// The view through a mirror or teleport, valid until the tile is done.
const pt_viewpoint *pt_walk_viewpoint_through(pt_walk *walk, const pt_viewpoint *viewpoint,
                                              uint32_t face);

// Whether the limits let a line of sight at this depth pass an opening.
PT_INLINE bool pt_may_pass(const pt_walk *walk, const pt_viewpoint *viewpoint, uint32_t depth,
                           pt_role role) {
    return depth < walk->limits.depth &&
           (role == PT_ROLE_PORTAL || viewpoint->bounces < walk->limits.bounces);
}

// Marks the window's pixels as having entered the cell, and says whether any had not.
bool pt_note_arrivals(pt_walk *walk, pt_projected_cell *projected, pt_window window);

// Portals that overlap by rounding send a pixel into a cell twice, and a row of such cells would
// double the walk at each. So a cell that is entered very often turns repeats away.
PT_INLINE bool pt_is_repeat(pt_walk *walk, pt_projected_cell *projected, pt_window window) {
    enum { UNCHECKED_ARRIVALS = 256 };
    const bool known = projected->arrivals.pass == walk->pass.serial;
    projected->arrivals.pass = walk->pass.serial;
    projected->arrivals.count = projected->arrivals.count * known + 1;
    if (__builtin_expect(projected->arrivals.count <= UNCHECKED_ARRIVALS, 1)) return false;
    if (projected->arrivals.count == UNCHECKED_ARRIVALS + 1) projected->arrivals.pixels = NULL;
    return !pt_note_arrivals(walk, projected, window);
}
