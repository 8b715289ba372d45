// A view is the unit of work: one camera drawn into one target, with its settings resolved. A
// worker takes a pair of view and tile, and keeps the cells that it projects until it changes view.
#pragma once

#include "engine/traversal/state.h"

typedef struct pt_worker pt_worker;

// Leaves through the scratch's out_of_memory if it must.
typedef void pt_tile_renderer(pt_worker *worker, pt_rect tile);

typedef struct pt_view {
    const pt_world *world;
    pt_target target; // The stride is not 0.
    pt_viewpoint viewpoint;
    uint32_t eye_cell;
    pt_limits limits;
    pt_size tile;
    bool is_whole; // One worker draws all its tiles.
    pt_draw draw;
    pt_shading shading;
    pt_overlay overlay;
    const pt_traversal *traversal;
    const void *prepared; // The variant's data for the world.
    pt_tile_renderer *render_tile;
    pt_counters *counters;
    double *tile_seconds;
    bool counting, profiling;
} pt_view;

PT_INLINE bool pt_shows_textures(const pt_view *view) {
    return view->shading == PT_SHADING_NEAREST || view->shading == PT_SHADING_BILINEAR;
}

PT_INLINE uint32_t pt_tile_columns(const pt_view *view) {
    return (view->target.size.width + view->tile.width - 1) / view->tile.width;
}

PT_INLINE uint32_t pt_tile_count(const pt_view *view) {
    return pt_tile_columns(view) *
           ((view->target.size.height + view->tile.height - 1) / view->tile.height);
}

// Tiles are numbered row by row.
PT_INLINE pt_rect pt_tile_rect(const pt_view *view, uint32_t tile) {
    const pt_size size = view->tile, frame = view->target.size;
    const int32_t left = (int32_t)(tile % pt_tile_columns(view) * size.width);
    const int32_t top = (int32_t)(tile / pt_tile_columns(view) * size.height);
    return pt_rect_of(left, top, lesser_int(left + (int32_t)size.width, (int32_t)frame.width),
                      lesser_int(top + (int32_t)size.height, (int32_t)frame.height));
}
