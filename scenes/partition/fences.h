// A fence is a plane without walls that parts the rooms of a region from the open air beside them,
// so that later splits do not slice the air.
#pragma once

#include "scenes/partition/visits.h"

typedef struct fence_request {
    const occluder_set *set;
    const visit_model *visits;
    const segment *segments; // Of the region.
    size_t segment_count;
    const segment *rated; // Those of the eyes whose numbers are multiples of `eye_stride`.
    size_t rated_count;
    uint32_t eye_stride;
    const uint32_t *planes; // That are likely to split the region.
    size_t plane_count;
} fence_request;

typedef struct fence {
    bsp_plane plane; // The air is in front.
    double cost;     // In a frame.
} fence;

// False if no fence would spare those splits more than it costs.
bool fence_find(const fence_request *region, fence *out);
