// A texture and its mip levels, laid out for sampling by patches.
#pragma once

#include "engine/base/arena.h"
#include <portaltile.h>

enum { PT_PATCH_COLUMNS = 16, PT_PATCH_ROWS = 8, PT_MAX_LEVELS = 16 };

// All levels share one pitch. Each repeats past its right and bottom edges for as far as a
// patch can reach, so that one can start anywhere in it.
typedef struct pt_mipmap {
    uint32_t *texels;
    int32_t width, height, pitch, last_level;
    uint32_t average;   // The one texel of the last level.
    int32_t last_patch; // The last offset at which a patch is within `texels`.
    bool uniform;       // All texels are equal.
    bool grey;          // In each texel, red, green and blue are.
    int32_t level_offsets[PT_MAX_LEVELS];
} pt_mipmap;

// False if out of memory.
bool pt_mipmap_build(const pt_texture *source, pt_arena *memory, pt_mipmap *out);

// Sets all levels from an image of the map's size.
void pt_mipmap_fill(pt_mipmap *map, const uint32_t *image);
