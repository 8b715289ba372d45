// Checks a frame's settings and fills in their defaults.
#pragma once

#include "engine/tile/worker.h"

pt_status pt_view_from_frame(const pt_renderer *renderer, const pt_frame *frame, pt_view *out,
                             pt_error *err);
