// Puts the recorded clusters' details and sprites on the screen, and paints them.
#pragma once

#include "engine/tile/paint.h"

// Those of the views that have passed this many mirrors and teleports.
#define pt_paint_clusters PT_KERNEL(pt_paint_clusters)
void pt_paint_clusters(pt_worker *worker, uint32_t bounces);
