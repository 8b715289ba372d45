// Turns a cluster's polygons into fragments.
#pragma once

#include "engine/simd/simd.h"
#include "engine/visibility/state.h"

// `rect` holds the cluster's part of the window, and its bins are in use.
#define pt_draw_cluster PT_KERNEL(pt_draw_cluster)
void pt_draw_cluster(pt_visibility *state, const pt_cluster *cluster, pt_window window,
                     pt_rect rect);
