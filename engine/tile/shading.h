// Writes the colours and ids of the pixels that polygons have won.
#pragma once

#include "engine/texturing/block_queue.h"
#include "engine/tile/worker.h"

PT_INLINE pt_sample_mode pt_sample_mode_of(const pt_view *view) {
    return view->shading == PT_SHADING_NEAREST ? PT_NEAREST : PT_BILINEAR;
}

// Colours only, of any kind of polygon but a small one. Some may wait in the worker's queue.
#define pt_shade_polygon PT_KERNEL(pt_shade_polygon)
void pt_shade_polygon(pt_worker *worker, const pt_primitive *polygon, pt_strips strips,
                      const pt_image *colors);

// For a pass whose fragments have been resolved. Primitives before `id_count` write their ids too.
#define pt_shade_fragments PT_KERNEL(pt_shade_fragments)
void pt_shade_fragments(pt_worker *worker, uint32_t id_count, uint32_t id_flags);
