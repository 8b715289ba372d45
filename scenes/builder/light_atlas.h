// Packs many small light maps into a few textures.
#pragma once

#include "scenes/base/array.h"
#include "scenes/builder/builder.h"

enum { ATLAS_PAGE_SIDE = 512, ATLAS_MAX_PATCH_SIDE = ATLAS_PAGE_SIDE - 2 };

typedef struct atlas_spot {
    uint32_t page, x, y;
} atlas_spot;

// Zeroed, it is empty.
typedef struct light_atlas {
    ARRAY(uint32_t) texels; // Page after page.
    ARRAY(atlas_spot) patches;
    atlas_spot shelves[ATLAS_PAGE_SIDE + 1]; // By height: where the next patch goes, unless x is 0.
    uint32_t rows_used;                      // Of the last page.
    uint32_t first_texture;
} light_atlas;

// Copies a patch, and repeats its edges around it so that filtering never reaches its neighbours.
// Patches are numbered from 0 in the order of these calls. False if out of memory.
bool light_atlas_add(light_atlas *atlas, const pt_texture *patch);

// Hands the pages to the builder. No patch may be added afterwards.
void light_atlas_finish(light_atlas *atlas, scene_builder *builder);

// For a finished atlas. `to_luxels` maps a point into the patch, with (0, 0) at the middle of its
// first luxel and (1, 0) at that of its second.
pt_light_map light_atlas_map(const light_atlas *atlas, uint32_t patch, const pt_mapping *to_luxels);

void light_atlas_free(light_atlas *atlas);
