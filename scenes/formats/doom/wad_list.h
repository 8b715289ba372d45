// WADs, archives and folders, in the order in which they replace each other's lumps.
// Messages start with the file at fault.
#pragma once

#include "scenes/formats/doom/wad.h"

// Zeroed, it is empty. The caller closes it, also after a failure.
typedef ARRAY(wad_file) wad_list;

// Appends a WAD, or an archive or a folder and then the WADs at its top.
pt_status wad_list_add(wad_list *list, const char *path, pt_error *err);
pt_status wad_list_add_archive(wad_list *list, const char *path, pt_error *err);

// Moves the WADs of `more` to the end of `list`.
pt_status wad_list_take(wad_list *list, wad_list *more, pt_error *err);

// The last map of that name. An archive's maps/NAME.wad is appended to the list, which must not be
// empty.
pt_status wad_list_find_map(wad_list *list, const char *name, wad_lumps *out, pt_error *err);

void wad_list_close(wad_list *list);
