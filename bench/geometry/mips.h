// Mip chains as the engine is specified to build them, for every renderer but the engine.
#pragma once

#include <portaltile.h>

enum { MAX_MIP_LEVELS = 14 }; // From PT_MAX_TEXTURE_SIDE down to 1.

typedef struct mip_chain {
    pt_texture levels[MAX_MIP_LEVELS]; // The first is the source itself; the last is 1 x 1.
    uint32_t level_count;
    uint32_t *storage;
} mip_chain;

// One chain per texture of the description, which must outlive them. NULL if out of memory.
mip_chain *mip_chains_create(const pt_world_desc *desc);
void mip_chains_destroy(mip_chain *chains, const pt_world_desc *desc); // Accepts NULL chains.
