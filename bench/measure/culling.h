// Times the visibility query along a path, and counts how much it reports that is hidden.
#pragma once

#include "bench/measure/workload.h"

enum { CULLING_BOXES = 1000 };

// Means over the frames.
typedef struct culling_result {
    double box_side;
    double query_ms, frame_ms; // The frame is drawn without shading, for comparison.
    double reported;
    double hidden; // Of those: the boxes that no pixel of the frame shows directly.
} culling_result;

// The boxes are cubes, half as high as the median cell, around random points of random cells.
// `job` gives the settings, and a target with depths.
pt_status measure_culling(const workload *work, pt_renderer *renderer, pt_frame job,
                          culling_result *out, pt_error *err);
