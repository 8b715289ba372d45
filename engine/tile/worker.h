// What one thread needs to render tiles.
#pragma once

#include "engine/tile/tile.h"
#include "engine/visibility/state.h"

// The cube of the sky, as the latest viewpoint that showed any saw it.
typedef struct pt_projected_sky {
    uint64_t viewpoint_serial;
    pt_rect rects[2 * PT_PACK_SIZE];
    float edges[2][PT_MIN_CORNERS * PT_EDGE_FLOATS];
} pt_projected_sky;

// The parts of one surface that are listed in the tile's strips, to be shaded together.
typedef struct pt_waiting_wall {
    pt_primitive wall;
    uint32_t strip_count;
    uint32_t rows; // How many most of the list goes through at a time.
} pt_waiting_wall;

struct pt_worker {
    _Alignas(2 * PT_CACHE_LINE) pt_view view; // Its own copy; CPUs fetch cache lines in pairs.
    pt_walk walk;
    pt_tile tile;
    pt_waiting_wall waiting;
    pt_projected_sky sky;
    pt_worker_profile profile;
    uint32_t index;
    pt_visibility visibility;
    struct pt_block_queue *blocks; // While a pass is being filled.
};

// Readies a worker for the tiles of a view. Leaves through its scratch's out_of_memory if it must.
void pt_worker_begin(pt_worker *worker, const pt_view *view);
void pt_worker_free(pt_worker *worker);
