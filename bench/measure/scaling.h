// How a frame would scale to more workers than this machine has.
#pragma once

#include "bench/measure/workload.h"

enum { SCALING_ESTIMATES = 4 };

typedef struct scaling_estimate {
    uint32_t workers; // The caller sets this.
    pt_size tile;
    double mean_ms; // Of one view.
} scaling_estimate;

// Measures each tile alone, on a renderer with one thread, and replays those costs through the
// scheduler. `job` gives the target and the settings; without a tile, that many workers' default.
// Each call that is replayed has `view_count` views.
pt_status estimate_scaling(const workload *work, pt_renderer *renderer, pt_frame job,
                           uint32_t view_count, scaling_estimate estimates[SCALING_ESTIMATES],
                           pt_error *err);
