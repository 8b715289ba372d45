// Imports the maps of Doom WADs, in the Doom, Hexen and UDMF formats.
#pragma once

#include "scenes/builder/builder.h"

typedef struct doom_map_name {
    char text[9]; // In upper case.
} doom_map_name;

// Paths are opened as they are given. Each may be a WAD, an archive or a folder.
typedef struct doom_source {
    const char *path;
    const char *map;          // In any letter case.
    const char *iwad;         // The game data under a PWAD. NULL: Freedoom.
    const char *const *files; // Further resources; later ones win, and a PWAD at `path` over all.
    size_t file_count;
} doom_source;

// Adds the map's cells, sprites, warnings and tour hints. Messages start with the file at fault.
pt_status doom_load_map(const doom_source *source, scene_builder *builder, pt_error *err);
