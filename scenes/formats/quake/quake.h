// Quake levels: BSP version 29 and BSP2.
#pragma once

#include "scenes/builder/builder.h"

enum { QUAKE_PALETTE_BYTES = 768 };

// Fills an empty builder from a file in memory. `palette` is QUAKE_PALETTE_BYTES of red, green and
// blue; NULL gives grey textures and a warning. Messages do not name the file.
pt_status quake_read(const uint8_t *bytes, size_t size, const uint8_t *palette,
                     scene_builder *builder, pt_error *err);

// The same from disk. `palette_path` is a palette.lmp or a .pak that holds one; NULL looks where
// Quake keeps it, near the map. Messages start with the name of the file at fault.
pt_status quake_load(const char *path, const char *palette_path, scene_builder *builder,
                     pt_error *err);
