// What one thread needs to render tiles.
#pragma once

#include "engine/tile/view.h"

// Pixels to fill, as strips. A place is x | y << 16.
typedef struct pt_strips {
    uint32_t *places;
    uint64_t *masks;
    uint32_t count;
} pt_strips;

PT_INLINE uint32_t place_x(uint32_t place) { return place & 0xffff; }
PT_INLINE uint32_t place_y(uint32_t place) { return place >> 16; }

// Where a tile's colours or ids go. Kernels take a copy, which their stores cannot change.
typedef struct pt_image {
    uint32_t *pixels; // At `origin`; NULL if the frame does not want them.
    size_t stride;
    uint32_t origin;
    uint32_t last_band; // The place at which the tile's last row of strips starts.
} pt_image;

// Depths that are not in the buffer yet. Those of the first polygon in a strip are seldom looked
// at.
typedef struct pt_owed_depths {
    pt_gradient nearness;
    uint64_t mask;
} pt_owed_depths;

// The buffers of a tile. Those per pixel are laid out strip by strip.
typedef struct pt_tile {
    pt_rect rect;
    pt_rect details;               // Around those drawn so far.
    uint32_t columns, strip_count; // Of strips.
    pt_image colors, ids;
    pt_strips strips;     // Of the polygon being filled.
    uint64_t *known;      // Per strip: the pixels that have a depth. Saves clearing them.
    uint64_t *stencil;    // Per strip: the pixels of the current pass.
    float *farthest;      // Per strip: no known pixel is less near.
    pt_owed_depths *owed; // Per strip. This and `farthest` hold only where something is known.
    float *nearness;
    uint8_t *layers; // Per pixel, for the overdraw overlay.
    float *detail_edges;
    uint32_t *spare_colors, *spare_ids; // For a tile whose last strips overhang the frame.
} pt_tile;

PT_INLINE uint32_t strip_at(const pt_tile *canvas, uint32_t place) {
    return (place_y(place) - (uint32_t)top_of(canvas->rect)) / 4 * canvas->columns +
           (place_x(place) - (uint32_t)left_of(canvas->rect)) / 16;
}

typedef struct pt_projected_sky {
    uint64_t viewpoint_serial;
    pt_rect rects[2 * PT_PACK_SIZE];
    float edges[2][PT_MIN_CORNERS * PT_EDGE_FLOATS];
} pt_projected_sky;

// A sprite as one view sees it. Many tiles and windows show the same one.
typedef struct pt_turned_sprite {
    uint64_t viewpoint_serial;
    uint32_t face;
    pt_rect rect;
    pt_surface surface;
    float edges[PT_MIN_CORNERS * PT_EDGE_FLOATS];
} pt_turned_sprite;
enum { PT_TURNED_SPRITES = 64 };

struct pt_worker {
    _Alignas(2 * PT_CACHE_LINE) pt_view view; // Its own copy; CPUs fetch cache lines in pairs.
    pt_walk walk;
    pt_tile canvas;
    pt_projected_sky sky;
    pt_turned_sprite sprites[PT_TURNED_SPRITES];
    pt_worker_profile profile;
    uint32_t index;
};

// Readies a worker for a frame. Leaves through walk.scratch.out_of_memory if it must.
void pt_worker_begin(pt_worker *worker, const pt_view *view);

void pt_tile_open(pt_worker *worker, pt_rect tile);
void pt_tile_close(pt_worker *worker); // Finishes the tile in the frame.
