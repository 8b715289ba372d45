// A texture and its mip levels, laid out for sampling by patches.
#pragma once

#include "engine/base/arena.h"
#include <portaltile.h>

enum { PT_PATCH_COLUMNS = 16, PT_PATCH_ROWS = 8, PT_MAX_LEVELS = 16 };

// A level is cut into upright slabs, which are stored one below the other. So the rows of a patch
// are near each other, and at one distance in every texture. A slab goes on past its right and
// bottom edges for as far as a patch can reach, so that one can start anywhere in it.
enum { PT_SLAB_COLUMNS = 64, PT_PITCH = PT_SLAB_COLUMNS + PT_PATCH_COLUMNS };

// From the first texel of a level. For scalars and for vectors.
#define PT_TEXEL_OFFSET(x, y, height)                                                              \
    (((x) / PT_SLAB_COLUMNS * ((height) + PT_PATCH_ROWS) + (y)) * PT_PITCH + (x) % PT_SLAB_COLUMNS)

typedef struct pt_mipmap {
    uint32_t *texels; // Level 0 comes first.
    int32_t width, height, last_level;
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
