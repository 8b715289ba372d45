// Which polygons hide part of which, read off the engine's picture.
#pragma once

#include "bench/peers/llvmpipe/visible_set.h"

// Polygon i is partly hidden by occluders[firsts[i]] up to, but not including, occluders[firsts[i +
// 1]].
typedef struct overlaps {
    size_t *firsts;
    ARRAY(uint32_t) occluders;
} overlaps;

bool overlaps_find(const visible_set *visible,
                   overlaps *out); // False if memory runs out. Free *out anyway.
void overlaps_free(overlaps *freed);
