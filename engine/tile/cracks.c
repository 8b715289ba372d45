#include "engine/tile/cracks.h"

#include "engine/raster/strips.h"

// Of the pixels of one strip.
typedef struct claims {
    uint64_t once, twice;
} claims;

static void count_claims(pt_worker *worker, const pt_draw_list *list, claims *strips) {
    pt_strips *own = &worker->tile.strips;
    for (uint32_t i = 0; i < list->count; i++) {
        pt_list_strips(list->items[i].window, own);
        for (uint32_t j = 0; j < own->count; j++) {
            claims *strip = &strips[pt_strip_index(&worker->visibility, own->places[j])];
            strip->twice |= strip->once & own->masks[j];
            strip->once |= own->masks[j];
        }
    }
}

// Portals that overlap can send the walk round in a circle, and list a wall hundreds of times.
static void leave_overlaps_to_repair(pt_visibility *state, const claims *strips) {
    for (uint32_t i = 0; i < state->strip_count; i++)
        state->stencil[i] =
            (state->has_stencil ? state->stencil[i] : UINT64_MAX) & ~strips[i].twice;
    state->has_stencil = true;
}

void pt_list_cracks(pt_worker *worker) {
    pt_walk *walk = &worker->walk;
    pt_visibility *visibility = &worker->visibility;
    const pt_arena before = walk->scratch.tile;
    const size_t bytes = visibility->strip_count * sizeof(claims);
    claims *strips = memset(pt_tile_memory(&walk->scratch, bytes), 0, bytes);
    count_claims(worker, &walk->walls, strips);
    count_claims(worker, &walk->openings, strips);
    pt_strips *cracks = &worker->tile.strips;
    pt_list_strips(walk->pass.bounds, cracks);
    uint64_t overlaps = 0;
    for (uint32_t i = 0; i < cracks->count; i++) {
        const claims strip = strips[pt_strip_index(visibility, cracks->places[i])];
        cracks->masks[i] &= ~strip.once | strip.twice;
        overlaps |= strip.twice;
    }
    pt_apply_stencil(visibility, *cracks);
    if (overlaps) leave_overlaps_to_repair(visibility, strips);
    pt_arena_rewind(&walk->scratch.tile, before);
}
