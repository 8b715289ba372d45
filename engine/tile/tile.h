// The tile that a worker is drawing: where its pixels go.
#pragma once

#include "engine/raster/image.h"
#include "engine/tile/view.h"

typedef struct pt_tile {
    pt_rect rect;
    pt_image colors, ids, depths;
    uint32_t most_strips;   // That one window can have.
    pt_strips strips;       // Room for twice as many.
    pt_span *spare_spans;   // Room for those of one window.
    uint8_t *overlay_marks; // Per pixel, row by row, if the overlay needs them.
    // For a tile whose last strips overhang the frame.
    uint32_t *spare_colors, *spare_ids, *spare_depths;
} pt_tile;

// Readies it for the tiles of a view.
void pt_tile_prepare(pt_tile *tile, const pt_view *view, pt_scratch *scratch);

void pt_tile_open(pt_tile *tile, const pt_view *view, pt_rect rect);
void pt_tile_close(const pt_tile *tile, const pt_view *view); // Finishes it in the frame.
