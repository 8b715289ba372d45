// Pictures that explain a result, drawn over a finished tile.
#pragma once

#include "engine/tile/worker.h"

// Counts the canvas's strips as one more polygon over their pixels.
void pt_add_layer(pt_tile *canvas);

void pt_draw_overlay(pt_worker *worker);
