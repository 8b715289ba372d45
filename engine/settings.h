// Checks a frame's settings and fills in their defaults.
#pragma once

#include "engine/tile/view.h"

// `all_pixels` counts those of all the frames of the call.
pt_status pt_view_from_frame(const pt_renderer *renderer, const pt_frame *frame, double all_pixels,
                             pt_view *out, pt_error *err);
