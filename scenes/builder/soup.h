// Turns the polygons of a storage, which are a soup, into cells. Private to the builder.
#pragma once

#include "scenes/builder/builder.h"

// Fills the storage's cells, and arranges its polygons as scene_storage describes.
pt_status soup_make_cells(scene_storage *storage, const scene_soup_options *options,
                          uint32_t background, pt_error *err);
