// The calls of a traversal variant that are the same for every kind of frustum.
#pragma once

#include "engine/projection/clip.h"
#include "engine/traversal/cell_cache.h"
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
        pt_project_entry(p->walk->world, p->cell.projected, p->index);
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

PT_INLINE void add_to_list(const pt_candidate *p, pt_draw_list *list, pt_draw_kind kind) {
    pt_add_draw_item(
        p->walk, list,
        (pt_draw_item){p->cut, p->entry->item, (uint16_t)(p->cell.depth + 1), (uint16_t)kind});
}

// Only the overlay shows portals. It runs on the counting build, so timed code has no trace of it.
PT_INLINE void outline_portal(pt_candidate p, pt_draw_kind kind) {
    if (!PT_COUNTING || !p.walk->outlines_portals) return;
    if (p.cut.spans ||
        pt_clip_and_keep(&p.walk->scratch, p.walk->pass.bounds, screen_polygon_of(&p), &p.cut))
        add_to_list(&p, &p.walk->portals, kind);
}

PT_INLINE void draw_as(pt_role role, pt_window frustum, pt_candidate *p) {
    pt_walk *walk = p->walk;
    if (PT_WHOLE) polygon_marks_of(p)->drawn = walk->pass.serial;
    if (role == PT_ROLE_WALL) {
        PT_COUNT(walk, polygons_drawn, 1);
        if (cut_for_drawing(frustum, p)) add_to_list(p, &walk->walls, PT_ITEM_PLAIN);
    } else if (role == PT_ROLE_DETAILS) { // Filling counts those that it comes to.
        if (cut_for_drawing(frustum, p)) add_to_list(p, &walk->details, PT_ITEM_PLAIN);
    } else {
        PT_COUNT(walk, portals_drawn, 1);
        outline_portal(*p, PT_ITEM_HANDED_TO_DRAW);
    }
}

// Mirrors, teleports, and openings past the limits. This pass enters none of them.
__attribute__((noinline, unused)) static void list_opening(pt_candidate p) {
    pt_walk *walk = p.walk;
    const bool passes = pt_may_pass(walk, p.cell.depth, p.entry->role);
    if (PT_WHOLE) {
        if (polygon_marks_of(&p)->opened == walk->pass.serial) return;
        polygon_marks_of(&p)->opened = walk->pass.serial;
        if (!cut_to(walk->pass.bounds, &p)) return;
    }
    PT_COUNT(walk, cutoffs, !passes);
    add_to_list(&p, passes ? &walk->openings : &walk->walls,
                passes ? PT_ITEM_PLAIN : PT_ITEM_CUTOFF);
}

PT_INLINE pt_visit cell_behind(const pt_candidate *p) {
    outline_portal(*p, PT_ITEM_PLAIN);
    const bool plain = p->entry->role == PT_ROLE_PORTAL && p->cell.depth < p->walk->limits.depth;
    if (__builtin_expect(!plain, 0)) {
        list_opening(*p);
        return (pt_visit){NULL, p->cell.depth + 1};
    }
    pt_projected_cell *projected = projected_cell(p->walk, p->entry->target);
    return (pt_visit){
        p->cut.spans && pt_is_repeat(p->walk, marks_of(projected), p->cut) ? NULL : projected,
        p->cell.depth + 1};
}
