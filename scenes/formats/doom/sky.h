// The game's sky, which is a cylinder, as the cube of a PT_MATERIAL_SKY.
#pragma once

#include "scenes/base/image.h"
#include "scenes/formats/doom/wad.h"

// The texture that the games give a map by its name.
wad_name sky_name_for(wad_name map);

// A plain sky if `texture` has no pixels. The caller frees the pixels; NULL if out of memory.
image sky_paint(const image *texture);
