// The reference picture: a ray through each pixel's centre, a block at a time.
#pragma once

#include "bench/verify/cell_table.h"
#include "bench/verify/routes.h"
#include "bench/verify/sampler.h"
#include "bench/verify/surface_tree.h"

#define ID_UNWRITTEN UINT32_C(0x7ffffffe)
#define ID_NOTHING UINT32_C(0x7ffffffd) // The ray slipped through a crack.

typedef struct cut_soup cut_soup;

// All that a thread needs to look into one frame.
typedef struct tracer {
    const surface_tree *boxes;
    const surface_set *surfaces;
    const mip_chain *textures;
    projector *projections; // The thread's own.
    route_finder *routes;   // Likewise.
    view camera;
    uint32_t eye_cell;
    pt_limits limits;
    pt_shading shading;
    int level_shift;
    const cell_table *cells;
    cut_soup *cut; // NULL unless this traces a soup as read, which the engine got cut into cells.
} tracer;

static inline sampler tracer_sampler(const tracer *with, const view *from, const projection *seen,
                                     screen_point block) {
    return (sampler){with->textures, &from->pinhole, seen, block, with->shading, with->level_shift};
}

// Under PT_SHADING_NONE the colours mean nothing. Knows nothing of the limit on depth.
void trace_block(const tracer *with, screen_point block, uint32_t ids[BLOCK_PIXELS],
                 expected_color colors[BLOCK_PIXELS], float depths[BLOCK_PIXELS]);
