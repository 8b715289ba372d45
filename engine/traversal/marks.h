// What a walk notes about the cells and polygons that it meets. A mark holds only if its pass is
// the current one, so nothing has to be cleared between passes.
#pragma once

#include "engine/projection/projected_cell.h"

// The last pass in which each happened.
typedef struct pt_polygon_marks {
    uint32_t drawn, opened;
} pt_polygon_marks;

// In memory it comes just before its projected cell, so that one look-up finds both.
typedef struct pt_cell_marks {
    _Alignas(PT_CACHE_LINE) pt_polygon_marks *polygons; // One per entry.
    struct {
        uint32_t pass, count;
        uint64_t *pixels; // A bit for each of the pass's that has come in, once `count` is large.
    } arrivals;
    // For the variants with loose frusta.
    uint32_t pass, depth;
    bool pending;
    pt_rect rect;
    pt_projected_cell *next;
} pt_cell_marks;

PT_INLINE pt_cell_marks *marks_of(pt_projected_cell *cell) { return (pt_cell_marks *)cell - 1; }
