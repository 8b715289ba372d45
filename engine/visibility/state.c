#include "engine/visibility/state.h"

#include <stdlib.h>
#include <string.h>

static uint32_t bins_along(int32_t pixels, int32_t bin_side) {
    return (uint32_t)((pixels + bin_side - 1) / bin_side);
}

// Passes only count up, so what the heads say of earlier frames and other worlds is harmless.
static void prepare_sets(pt_window_sets *sets, pt_scratch *scratch, uint32_t things) {
    if (things <= sets->head_capacity) return;
    free(sets->heads);
    sets->head_capacity = 0;
    sets->heads = calloc(things, sizeof *sets->heads);
    pt_needed(scratch, sets->heads);
    sets->head_capacity = things;
}

static void free_sets(pt_window_sets *sets) {
    free(sets->items);
    free(sets->heads);
}

static void prepare_bins(pt_visibility *state, uint32_t count) {
    if (state->bins_are_open) state->clear_bins = 0; // A frame ran out of memory.
    state->bins_are_open = false;
    if (count <= state->bin_capacity) return;
    free(state->bins);
    state->bin_capacity = state->clear_bins = 0;
    state->bins = aligned_alloc(PT_CACHE_LINE, count * (sizeof(pt_bin) + 8 * sizeof(uint64_t)));
    state->undecided = (uint64_t *)((pt_bin *)pt_needed(state->scratch, state->bins) + count);
    state->bin_capacity = count;
}

void pt_visibility_prepare(pt_visibility *state, pt_scratch *scratch, const pt_world *world,
                           pt_size tile) {
    state->scratch = scratch;
    state->world = world;
    const size_t rows = bins_along((int32_t)tile.height, PT_BIN_HEIGHT);
    const size_t bins = rows * bins_along((int32_t)tile.width, PT_BIN_WIDTH), strips = 8 * bins;
    prepare_bins(state, (uint32_t)bins);
    state->stencil = pt_view_memory(scratch, strips * sizeof *state->stencil);
    state->awarded = pt_view_memory(scratch, strips * sizeof *state->awarded);
    state->depth_slots = pt_view_memory(scratch, strips * sizeof *state->depth_slots);
    state->depths = pt_view_memory(scratch, (strips + 1) * 64 * sizeof *state->depths);
    if (state->queue.filled_words) { // A frame ran out of memory.
        memset(state->queue.filled, 0, sizeof state->queue.filled);
        state->queue.filled_words = 0;
    }
    prepare_sets(&state->cell_windows, scratch, world->cell_count);
    prepare_sets(&state->group_windows, scratch, world->group_count);
}

void pt_visibility_free(pt_visibility *state) {
    free(state->fragments.strips.places);
    free(state->fragments.strips.masks);
    free(state->fragments.owners);
    free(state->primitives.items);
    free(state->workspace);
    free(state->bins);
    free(state->queue.items);
    free_sets(&state->cell_windows);
    free_sets(&state->group_windows);
}

void pt_visibility_begin_tile(pt_visibility *state, pt_rect tile) {
    state->tile = tile;
    state->columns = bins_along(right_of(tile) - left_of(tile), PT_BIN_WIDTH);
    state->strip_count =
        8 * state->columns * bins_along(bottom_of(tile) - top_of(tile), PT_BIN_HEIGHT);
}

static void set_stencil(pt_visibility *state, pt_rect bounds, const pt_strips *stencil) {
    const uint32_t left = (uint32_t)left_of(bounds), right = (uint32_t)right_of(bounds);
    for (int32_t y = group_of(top_of(bounds)); y < bottom_of(bounds); y += PT_BIN_HEIGHT) {
        const uint32_t first = pt_strip_index(state, left | (uint32_t)y << 16) & ~7U;
        const uint32_t last = pt_strip_index(state, (right - 1) | (uint32_t)y << 16) | 7;
        memset(&state->stencil[first], 0, (last + 1 - first) * sizeof *state->stencil);
    }
    for (uint32_t i = 0; i < stencil->count; i++)
        state->stencil[pt_strip_index(state, stencil->places[i])] = stencil->masks[i];
}

void pt_visibility_begin_pass(pt_visibility *state, const pt_viewpoint *viewpoint, pt_rect bounds,
                              const pt_strips *stencil) {
    enum { FRAGMENTS_PER_STRIP = 16, FEW_FRAGMENTS = 1 << 16 };
    state->viewpoint = viewpoint;
    state->pass++;
    state->has_stencil = stencil;
    state->has_overlap = state->only_lists = false;
    state->joins_windows = true;
    state->cell_windows.count = 0;
    state->footprints.count = 0;
    state->fragments.strips.count = state->primitives.count = state->queue.count = 0;
    state->crowded_count = FRAGMENTS_PER_STRIP * state->strip_count + FEW_FRAGMENTS;
    if (stencil) set_stencil(state, bounds, stencil);
}

void pt_grow_fragments(pt_visibility *state, size_t needed) {
    pt_scratch *scratch = state->scratch;
    pt_fragments *list = &state->fragments;
    const uint32_t capacity = pt_next_capacity(scratch, needed);
    list->strips.places = pt_resized(scratch, list->strips.places, capacity, sizeof(uint32_t));
    list->strips.masks = pt_resized(scratch, list->strips.masks, capacity, sizeof(uint64_t));
    list->owners = pt_resized(scratch, list->owners, capacity, sizeof *list->owners);
    state->workspace = pt_resized(scratch, state->workspace, capacity, 2 * sizeof(uint32_t));
    list->capacity = capacity;
}
