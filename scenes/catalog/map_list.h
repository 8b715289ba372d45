// The Doom and Quake maps in a WAD, a .pk3 or a .pak.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/base/array.h"

#include <portaltile.h>

typedef enum map_game { GAME_DOOM, GAME_QUAKE } map_game;

typedef struct listed_map {
    const char *name;
    map_game game;
} listed_map;

typedef ARRAY(listed_map) map_list;

bool path_holds_maps(const char *path); // By its extension.

// The names are distinct, and a file without maps is an error. The names are allocated from
// `storage`, and the caller frees *out, also after a failure. Messages start with the path.
pt_status map_list_read(const char *path, arena *storage, map_list *out, pt_error *err);
