// Turns the polygons of a storage, which are a soup, into cells. Private to the builder.
#pragma once

#include "scenes/builder/builder.h"

typedef struct soup_options {
    uint32_t max_cells; // 0: as many as pay.
    bool has_eye;
    pt_vec3 eye; // To be inside the box, as the frames' cameras are.
    partition_progress progress;
} soup_options;

// Fills the storage's cells, and arranges its polygons as scene_storage describes.
pt_status soup_make_cells(scene_storage *storage, const soup_options *options, uint32_t background,
                          pt_error *err);
