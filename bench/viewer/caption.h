// The text over the viewer's picture.
#pragma once

#include "bench/viewer/state.h"

typedef struct frame_figures {
    pt_size size;
    double milliseconds; // Of frames drawn without counters.
    pt_counters counters;
} frame_figures;

// Lines that each end in a newline. The caller frees them; NULL if out of memory.
char *caption_text(const viewer_state *shown, const frame_figures *figures, bool with_keys);
