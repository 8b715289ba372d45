// Finds and reads Quake's palette.
#pragma once

#include "scenes/formats/quake/quake.h"

// *found is false if there is none. A palette that is there but unusable is an error. Messages
// start with its path.
pt_status quake_find_palette(const quake_source *source, uint8_t palette[QUAKE_PALETTE_BYTES],
                             bool *found, pt_error *err);
