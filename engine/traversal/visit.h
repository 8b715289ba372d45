// The calls of a traversal variant that are the same for every kind of frustum.
#pragma once

#include "engine/projection/clip.h"
#include "engine/projection/project.h"
#include "engine/traversal/state.h"
#include <assert.h>

// A variant or a kind of frustum may define this as another pt_listing.
#ifndef PT_LISTING
#define PT_LISTING PT_LIST_PROJECTED
#endif

#define PT_COUNT(walk, counter, amount)                                                            \
    ((void)(PT_COUNTING && ((walk)->counters.counter += (amount))))

// A cell that the walk has reached, through `depth` openings.
typedef struct pt_visit {
    pt_projected_cell *projected; // NULL behind an opening that this pass does not enter.
    uint32_t depth;
} pt_visit;

// An entry of a cell's list, and what `inside` found out about it.
typedef struct pt_candidate {
    pt_walk *walk;
    pt_visit cell;
    pt_entry *entry;
    uint32_t index;
    pt_window cut; // Its part of the frustum. `spans` is NULL until `inside` has found one.
    const struct pt_planes *beyond; // Under planes: the frustum through a portal that is inside.
} pt_candidate;

__attribute__((noinline)) static pt_projected_cell *
project_and_remember(pt_walk *walk, const pt_viewpoint *viewpoint, uint32_t cell,
                     pt_projected_slot *slot) {
    const pt_world_cell *source = &walk->world->cells[cell];
    const size_t bytes = pt_projected_bytes(source);
    const size_t mark_bytes = pt_entry_count(source) * sizeof(pt_polygon_marks);
    pt_arena *memory =
        viewpoint->bounces ? &walk->bounce_memory[viewpoint->bounces - 1] : &walk->scratch.view;
    pt_cell_marks *marks =
        pt_needed(&walk->scratch, pt_arena_take(memory, sizeof *marks + bytes + mark_bytes));
    pt_projected_cell *projected = (pt_projected_cell *)(marks + 1);
    *marks = (pt_cell_marks){.polygons = (pt_polygon_marks *)((char *)projected + bytes)};
    memset(marks->polygons, 0, mark_bytes);
    pt_project_cell(walk->world, viewpoint, cell, PT_LISTING, projected);
    *slot = (pt_projected_slot){viewpoint->serial, projected};
    return projected;
}

PT_INLINE pt_projected_cell *projected_cell(pt_walk *walk, const pt_viewpoint *viewpoint,
                                            uint32_t cell) {
    pt_projected_slot *slot = &(viewpoint->bounces ? walk->bounce_cells : walk->camera_cells)[cell];
    return slot->viewpoint_serial == viewpoint->serial
               ? slot->projected
               : project_and_remember(walk, viewpoint, cell, slot);
}

// Returns the length of the cell's list.
PT_INLINE uint32_t count_visit(pt_walk *walk, pt_visit cell) {
    if (!cell.projected) return 0;
    PT_COUNT(walk, cell_visits, 1);
    return cell.projected->entry_count;
}

PT_INLINE pt_candidate polygon_of(pt_walk *walk, pt_visit cell, uint32_t index) {
    assert(cell.projected);
    return (pt_candidate){
        .walk = walk, .cell = cell, .entry = &cell.projected->entries[index], .index = index};
}

PT_INLINE const pt_screen_polygon *screen_polygon_of(const pt_candidate *p) {
    if (PT_LISTING == PT_LIST_UNPROJECTED && !p->entry->polygon.edges)
        pt_project_face(p->walk->world, p->cell.projected, p->index);
    return &p->entry->polygon;
}

PT_INLINE pt_polygon_marks *polygon_marks_of(const pt_candidate *p) {
    return &marks_of(p->cell.projected)->polygons[p->index];
}

PT_INLINE bool is_wall(const pt_candidate *p) { return p->entry->role == PT_ROLE_WALL; }
PT_INLINE bool is_portal(const pt_candidate *p) { return p->entry->role >= PT_ROLE_PORTAL; }

// Under PT_DRAW_CLIPPED each visit owns different pixels, so nothing is ever drawn already.
PT_INLINE bool is_drawn(const pt_candidate *p) {
    return PT_WHOLE && polygon_marks_of(p)->drawn == p->walk->pass.serial;
}

PT_INLINE bool cut_to(pt_window window, pt_candidate *p) {
    PT_COUNT(p->walk, polygon_clips, 1);
    return pt_clip_and_keep(&p->walk->scratch, window, screen_polygon_of(p), &p->cut);
}

// Finds the pixels that the draw mode gives a polygon, reusing those from `inside` if it can.
PT_INLINE bool cut_for_drawing(pt_window frustum, pt_candidate *p) {
    const pt_window bounds = PT_WHOLE ? p->walk->pass.bounds : frustum;
    return (p->cut.spans && bounds.spans == frustum.spans) || cut_to(bounds, p);
}

PT_INLINE void record(const pt_candidate *p, pt_draw_list *list, pt_draw_kind kind) {
    pt_add_draw_item(p->walk, list,
                     (pt_draw_item){p->cut, p->cell.projected->viewpoint, p->entry->item,
                                    (uint16_t)(p->cell.depth + 1), (uint16_t)kind});
}

// Only the overlay shows portals. It runs on the counting build, so timed code has no trace of it.
PT_INLINE void outline_portal(pt_candidate p, pt_draw_kind kind) {
    if (!PT_COUNTING || !p.walk->outlines_portals) return;
    if (p.cut.spans ||
        pt_clip_and_keep(&p.walk->scratch, p.walk->pass.bounds, screen_polygon_of(&p), &p.cut))
        record(&p, &p.walk->portals, kind);
}

// A cluster is in the lists of all the cells that it touches.
PT_INLINE bool first_time_for_cluster(const pt_candidate *p) {
    uint64_t *last = &p->walk->cluster_passes[p->entry->item];
    const bool first = *last != p->walk->serial;
    *last = p->walk->serial;
    return first;
}

PT_INLINE void draw_as(pt_role role, pt_window frustum, pt_candidate *p) {
    pt_walk *walk = p->walk;
    if (PT_WHOLE) polygon_marks_of(p)->drawn = walk->pass.serial;
    if (role == PT_ROLE_WALL) {
        PT_COUNT(walk, polygons_drawn, 1);
        if (cut_for_drawing(frustum, p)) record(p, &walk->walls, PT_ITEM_PLAIN);
    } else if (role == PT_ROLE_CLUSTER) {
        if (PT_WHOLE && !first_time_for_cluster(p)) return;
        PT_COUNT(walk, polygons_drawn, walk->world->clusters[p->entry->item].faces.count);
        if (cut_for_drawing(frustum, p)) record(p, &walk->clusters, PT_ITEM_PLAIN);
    } else {
        PT_COUNT(walk, portals_drawn, 1);
        outline_portal(*p, PT_ITEM_HANDED_TO_DRAW);
    }
}

// Mirrors, teleports, and openings past the limits.
__attribute__((noinline, unused)) static pt_projected_cell *cell_beyond_opening(pt_candidate p) {
    pt_walk *walk = p.walk;
    const pt_viewpoint *viewpoint = p.cell.projected->viewpoint;
    const bool passes = pt_may_pass(walk, viewpoint, p.cell.depth, p.entry->role);
    if (PT_WHOLE) {
        if (polygon_marks_of(&p)->opened == walk->pass.serial) return NULL;
        polygon_marks_of(&p)->opened = walk->pass.serial;
        if (!cut_to(walk->pass.bounds, &p)) return NULL;
    }
    PT_COUNT(walk, cutoffs, !passes);
    record(&p, passes ? &walk->openings : &walk->walls, passes ? PT_ITEM_PLAIN : PT_ITEM_CUTOFF);
    if (!passes || PT_WHOLE) return NULL;
    return projected_cell(walk, pt_walk_viewpoint_through(walk, viewpoint, p.entry->item),
                          p.entry->target);
}

PT_INLINE pt_visit cell_behind(const pt_candidate *p) {
    outline_portal(*p, PT_ITEM_PLAIN);
    const bool plain = p->entry->role == PT_ROLE_PORTAL && p->cell.depth < p->walk->limits.depth;
    if (__builtin_expect(!plain, 0)) return (pt_visit){cell_beyond_opening(*p), p->cell.depth + 1};
    pt_projected_cell *projected =
        projected_cell(p->walk, p->cell.projected->viewpoint, p->entry->target);
    return (pt_visit){
        p->cut.spans && pt_is_repeat(p->walk, marks_of(projected), p->cut) ? NULL : projected,
        p->cell.depth + 1};
}
