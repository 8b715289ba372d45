// Many cameras of a path in one library call, each with a target of its own.
#pragma once

#include "bench/measure/workload.h"

typedef struct view_batch {
    pt_frame *frames;
    uint32_t count;
} view_batch;

// `planes` has target_planes. Free the batch after a failure too.
pt_status view_batch_create(uint32_t count, pt_size size, unsigned planes, view_batch *out,
                            pt_error *err);
void view_batch_free(view_batch *batch); // Accepts a zeroed batch.

// Gives the views the settings of `job` and the cameras from `first` on, going round the path as
// often as it takes. They share one world, whose doors and objects are as in that first frame.
pt_status view_batch_pose(const view_batch *batch, const workload *work, uint32_t first,
                          pt_frame job, pt_error *err);
