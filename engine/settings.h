// Checks a frame's settings and fills in their defaults.
#pragma once

#include "engine/tile/view.h"

// Enough for workers to even out their load.
enum { PT_TILES_PER_WORKER = 4 };

// The default tile is one that suits `sharers` workers.
pt_status pt_view_from_frame(const pt_renderer *renderer, const pt_frame *frame, uint32_t sharers,
                             pt_view *out, pt_error *err);
