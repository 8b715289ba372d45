// Settles the pixels that rounding left to no wall, or to two.
#pragma once

#include "engine/raster/image.h"
#include "engine/simd/simd.h"
#include "engine/traversal/state.h"

// In place of a variant's walk: follows each pixel's ray through the cells, and lists the details
// that it passes and the wall or opening that it ends on.
#define pt_trace_pixels PT_KERNEL(pt_trace_pixels)
void pt_trace_pixels(pt_walk *walk, pt_strips pixels);
