// Quake levels: BSP version 29 and BSP2.
#pragma once

#include "scenes/builder/builder.h"

enum { QUAKE_PALETTE_BYTES = 768 };

// Fills an empty builder from a file in memory. `palette` is QUAKE_PALETTE_BYTES of red, green and
// blue; NULL gives grey textures and a warning. Messages do not name the file.
pt_status quake_read(const uint8_t *bytes, size_t size, const uint8_t *palette,
                     scene_builder *builder, pt_error *err);

typedef struct quake_source {
    const char *path;
    const char *map; // NULL, unless `path` is an archive that holds maps/MAP.bsp.
    // A palette.lmp, or an archive or a folder with one. If it is NULL, the palette comes from the
    // map's archive, from the last of `files` that has one, or from where Quake keeps it.
    const char *palette;
    const char *const *files;
    size_t file_count;
} quake_source;

// The same from disk. Messages start with the name of the file at fault.
pt_status quake_load(const quake_source *source, scene_builder *builder, pt_error *err);
