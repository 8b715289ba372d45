// Makes the cells of a list of splits. On each border, what occluders cover is wall and the rest is
// portal.
#pragma once

#include "scenes/partition/splits.h"

typedef struct border_plan {
    const partition_request *soup;
    const occluder_set *set;
    double min_wall_area;
    const split *splits;
    uint32_t split_count; // Children past it are leaves.
} border_plan;

// Fills an empty partition. Free it after a failure too.
pt_status borders_make_cells(const border_plan *plan, partition *out, pt_error *err);
