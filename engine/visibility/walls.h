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

PT_INLINE pt_depth_plane pt_plane_of_wall(const pt_viewpoint *viewpoint, const pt_surface *surface,
                                          double scale) {
    return (pt_depth_plane){pt_inverse_depth_of(viewpoint, surface, scale), PT_NEAREST_DEPTH, 0};
}
