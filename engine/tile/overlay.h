// Pictures that explain a result. Passes mark pixels, and the finished tile is tinted by the marks.
#pragma once

#include "engine/tile/worker.h"

// Counts one more polygon, or one more repair, at these pixels.
void pt_mark_pixels(const pt_worker *worker, pt_strips strips);

// Marks the outlines of the portals that the latest walk listed.
void pt_mark_portals(const pt_worker *worker);

void pt_draw_overlay(const pt_worker *worker);
