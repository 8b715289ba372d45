// Turns the window of a wall or an opening into fragments.
#pragma once

#include "engine/visibility/rasterizer.h"

PT_INLINE void cover_window(const pt_visibility *state, pt_rasterizer *r, pt_window window) {
    for (int32_t y = top_of(window.rect) & -PT_LANES; y < bottom_of(window.rect); y += PT_LANES)
        pt_cover_rows(state, r, load_u(spans_at(window, y)), y, window.rect);
}

// Lists the window's fragments as those of the next primitive, for which there must be room.
// Returns whether any pixel was in an earlier fragment.
PT_INLINE bool pt_cover_window(pt_visibility *state, pt_window window, pt_depth_plane plane,
                               pt_coverage_use use) {
    pt_rasterizer r = pt_start_rasterizer(state, (pt_raster_options){use, .checks_extras = true});
    pt_start_polygon(&r, plane, state->primitives.count);
    cover_window(state, &r, window);
    return pt_finish_rasterizer(state, &r);
}

// Lists the window's pixels that are in no fragment.
PT_INLINE void pt_list_uncovered(pt_visibility *state, pt_window window, pt_strips *out) {
    pt_rasterizer r = {.list.strips = {out->places, out->masks, 0},
                       .options = {PT_LIST_UNCOVERED, .checks_extras = true}};
    cover_window(state, &r, window);
    out->count = r.list.strips.count;
}

// For PT_TAKE_OVERLAP: the groups of rows that a part of the window's rectangle meets. Whole
// groups, so that every instruction set tests the same pixels.
PT_INLINE pt_window pt_part_of_window(pt_window window, pt_rect part) {
    const int32_t bottom = group_of(bottom_of(part) + PT_ROW_GROUP - 1);
    return pt_with_rect(window,
                        rect_overlap(window.rect, pt_rect_of(left_of(part), group_of(top_of(part)),
                                                             right_of(part), bottom)));
}

PT_INLINE pt_depth_plane pt_plane_of_wall(const pt_viewpoint *viewpoint, const pt_surface *surface,
                                          double scale) {
    return (pt_depth_plane){pt_inverse_depth_of(viewpoint, surface, scale), PT_NEAREST_DEPTH, 0};
}
