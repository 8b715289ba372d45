// Turns the window of a wall or an opening into fragments.
#pragma once

#include "engine/visibility/rasterizer.h"

// Lists the window's fragments as those of the next primitive, for which there must be room.
// Returns whether any pixel was in an earlier fragment.
PT_INLINE bool pt_cover_window(pt_visibility *state, pt_window window, pt_depth_plane plane,
                               pt_coverage_use use) {
    pt_rasterizer r = pt_start_rasterizer(state, (pt_raster_options){use, .checks_extras = true});
    pt_start_polygon(&r, plane, state->primitives.count);
    for (int32_t y = top_of(window.rect) & -PT_LANES; y < bottom_of(window.rect); y += PT_LANES) {
        const vu spans = load_u(spans_at(window, y));
        pt_cover_rows(state, &r, spans, y, window.rect);
    }
    return pt_finish_rasterizer(state, &r);
}

// The window's pixels that are in no fragment. They are valid until the next is added.
PT_INLINE pt_strips pt_list_uncovered(pt_visibility *state, pt_window window) {
    pt_strips *all = &state->fragments.strips;
    pt_reserve_polygons(state, 1);
    const uint32_t first = all->count;
    (void)pt_cover_window(state, window, (pt_depth_plane){0}, PT_LIST_UNCOVERED);
    const pt_strips uncovered = pt_some_strips(*all, first, all->count);
    all->count = first;
    return uncovered;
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
