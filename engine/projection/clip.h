// Clips a window by a polygon: all rows at once, a multiply and a few adds per edge.
#pragma once

#include "engine/projection/screen_polygon.h"
#include "engine/projection/spans.h"

// An edge bounds each row from one side, and its offset for the other side is out of reach.
// Two polygons that share an edge get the same bits for it, so each pixel goes to exactly one.
typedef struct pt_edge {
    vf slope, left, right;
} pt_edge;

typedef struct pt_row_bounds {
    vf first, end;
} pt_row_bounds;

PT_INLINE pt_edge edge_of(const pt_screen_polygon *polygon, uint32_t index) {
    const float *edge = polygon->edges + (size_t)index * PT_EDGE_FLOATS;
    return (pt_edge){splat_f(edge[PT_EDGE_SLOPE]), splat_f(edge[PT_EDGE_LEFT]),
                     splat_f(edge[PT_EDGE_RIGHT])};
}

PT_INLINE pt_row_bounds bounds_by(pt_edge edge, vf rows) {
    const vf across = edge.slope * rows;
    return (pt_row_bounds){across + edge.left, across + edge.right};
}

// The bits of floats sort as integers do, except among negative ones, which all mean "left of the
// frame". With wide vectors, the integer units are the less busy.
PT_INLINE vf leftmost(vf a, vf b) { return PT_LANES > 4 ? (vf)min_i((vi)a, (vi)b) : min_f(a, b); }
PT_INLINE vf rightmost(vf a, vf b) { return PT_LANES > 4 ? (vf)max_i((vi)a, (vi)b) : max_f(a, b); }

PT_INLINE pt_row_bounds tighter(pt_row_bounds a, pt_row_bounds b) {
    return (pt_row_bounds){rightmost(a.first, b.first), leftmost(a.end, b.end)};
}

// The first edges, held in registers.
typedef struct pt_edges {
    pt_edge first[PT_MIN_CORNERS];
    pt_screen_polygon all;
} pt_edges;

PT_INLINE pt_edges edges_of(const pt_screen_polygon *polygon) {
    return (pt_edges){
        {edge_of(polygon, 0), edge_of(polygon, 1), edge_of(polygon, 2), edge_of(polygon, 3)},
        *polygon};
}

PT_INLINE pt_row_bounds bounds_by_all(const pt_edges *edges, vf rows) {
    pt_row_bounds bounds =
        tighter(tighter(bounds_by(edges->first[0], rows), bounds_by(edges->first[1], rows)),
                tighter(bounds_by(edges->first[2], rows), bounds_by(edges->first[3], rows)));
    for (uint32_t i = PT_MIN_CORNERS; __builtin_expect(i < edges->all.edge_count, 0); i++)
        bounds = tighter(bounds, bounds_by(edge_of(&edges->all, i), rows));
    return bounds;
}

// A rectangle, as the loops over rows need it.
typedef struct pt_row_limits {
    pt_row_bounds widest;
    vf top_row, last_row;
} pt_row_limits;

PT_INLINE pt_row_limits row_limits_of(pt_rect rect) {
    return (pt_row_limits){{to_float(splat_i(left_of(rect))), to_float(splat_i(right_of(rect)))},
                           to_float(splat_i(top_of(rect))),
                           to_float(splat_i(bottom_of(rect) - 1))};
}

typedef struct pt_row_pixels {
    vi first, end;
} pt_row_pixels;

// The pixels that are within a polygon's bounds, its rectangle and a window's spans.
PT_INLINE pt_row_pixels pixels_in_rows(pt_row_bounds bounds, const pt_row_limits *limits, vf rows,
                                       vu spans) {
    bounds = tighter(bounds, limits->widest);
    const vi in_rect = (rows >= limits->top_row) & (rows <= limits->last_row);
    return (pt_row_pixels){
        max_i(ceil_i(leftmost(bounds.first, limits->widest.end)), firsts_of(spans)),
        min_i(ceil_i(bounds.end), ends_of(spans)) & in_rect};
}

typedef struct pt_clipped {
    pt_window window; // Its spans are NULL if the polygon covers no pixel centre of the window.
    size_t bytes;     // Of the room that it uses.
} pt_clipped;

// `room` has space for a tile's rows. The two rectangles must meet.
PT_INLINE pt_clipped pt_clip(pt_window window, const pt_screen_polygon *polygon, pt_span *room) {
    const pt_rect rect = rect_overlap(window.rect, polygon->rect);
    const int32_t top = top_of(rect), bottom = bottom_of(rect), base = group_of(top);
    const pt_row_limits limits = row_limits_of(rect);
    const pt_edges edges = edges_of(polygon);
    // Near the eye, most portals hold the whole window, and its top and bottom rows show that.
    if (rect == window.rect) {
        const pt_row_bounds ends = bounds_by_all(
            &edges, select_f((lane_numbers() & 1) == 0, limits.top_row, limits.last_row));
        if (!(less_bits_f(limits.widest.first, ends.first) |
              less_bits_f(ends.end, limits.widest.end)))
            return (pt_clipped){window, 0};
    }
    int32_t y = top & -PT_LANES;
    vf rows = to_float(lane_numbers() + y);
    // Of the first and last vectors that have open rows: y << 16, and a bit for each of those.
    uint32_t first_open = UINT32_MAX, last_open = 0;
    do {
        const pt_row_pixels cut =
            pixels_in_rows(bounds_by_all(&edges, rows), &limits, rows, load_u(spans_at(window, y)));
        store_u(room + (y - base), spans_between(cut.first, cut.end));

        // A branch on `open` would be hard to predict and known late.
        const uint32_t open = less_bits_i(cut.first, cut.end), here = (uint32_t)y << 16 | open;
        const uint32_t closed = (uint32_t)((int32_t)(open - 1) >> 31);
        first_open = first_open < (here | closed) ? first_open : here | closed;
        last_open = last_open > (here & ~closed) ? last_open : here & ~closed;
        rows += PT_LANES;
    } while ((y += PT_LANES) < bottom);
    if (!last_open) return (pt_clipped){0};
    const int32_t open_top = (int32_t)(first_open >> 16) + __builtin_ctz(first_open);
    const int32_t open_bottom = (int32_t)(last_open >> 16) + 32 - __builtin_clz(last_open & 0xffff);
    return (pt_clipped){{room + (group_of(open_top) - base),
                         pt_rect_of(left_of(rect), open_top, right_of(rect), open_bottom)},
                        (size_t)(open_bottom - base) * sizeof *room};
}

// Clips, and keeps the result until the tile is done. False if it is empty.
PT_INLINE bool pt_clip_and_keep(pt_scratch *scratch, pt_window window,
                                const pt_screen_polygon *polygon, pt_window *out) {
    if (!rects_meet(window.rect, polygon->rect)) return false;
    pt_span *room = pt_needed(scratch, pt_arena_peek(&scratch->tile, span_bytes(window.rect)));
    const pt_clipped result = pt_clip(window, polygon, room);
    if (!result.window.spans) return false;
    pt_arena_advance(&scratch->tile, result.bytes);
    *out = result.window;
    return true;
}
