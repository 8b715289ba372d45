// Takes the transparent pixels out of the fragments of masked polygons.
#pragma once

#include "engine/texturing/block_queue.h"
#include "engine/texturing/mapping.h"
#include "engine/visibility/fragments.h"

PT_INLINE void pt_start_holes(pt_visibility *state, pt_block_queue *small) {
    pt_start_blocks(small, PT_HOLES, (pt_image){0}, state->fragments.strips);
}

// The polygon's fragments are those from `first` on. If no other has had any of their pixels, the
// texels that tell its holes can be its colours too.
PT_INLINE void pt_cut_holes(pt_visibility *state, pt_primitive *polygon, uint32_t first,
                            bool is_alone, pt_block_queue *small) {
    const pt_strips all = state->fragments.strips;
    const pt_sampling sampling =
        pt_texture_sampling(state->world, state->viewpoint, polygon->surface);
    if (polygon->kind == PT_SMALL_POLYGON) {
        pt_queue_strips(small, &sampling, small->source, first, all.count);
        return;
    }
    const pt_strips own = pt_some_strips(all, first, all.count);
    const bool paints = is_alone && state->early_colors.pixels && polygon->surface->light;
    pt_sample(own, &state->early_colors, &sampling, paints ? PT_NEAREST_WITH_HOLES : PT_HOLES);
    if (!paints) return;
    polygon->kind = PT_PAINTED_POLYGON;
    if (state->counters) state->counters->pixels_written += pt_count_pixels(own);
}

// For all the fragments from `first` on.
PT_INLINE void pt_finish_holes(pt_visibility *state, uint32_t first, pt_block_queue *small) {
    pt_flush_blocks(small);
    pt_drop_empty_fragments(&state->fragments, first);
}
