// Lets neighbouring triangles share vertices, so that llvmpipe fetches and shades fewer.
#pragma once

#include "bench/peers/llvmpipe/visible_set.h"

// `indices` are triangles in drawing order. Rewrites them to point into `shared`, which has room
// for a vertex for each index, and returns how many vertices that takes.
uint32_t share_vertices(const vertex *vertices, uint32_t *indices, size_t index_count,
                        vertex *shared);
