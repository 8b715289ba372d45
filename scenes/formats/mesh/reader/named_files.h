// Finds the files that a mesh names: materials, images and buffers.
//
// A downloaded mesh must not get the user's other files into an export or a report. So a name
// leads only to plain files, none of them hidden, that are in or below the mesh's folder, a folder
// called textures or materials beside that, or mesh_options.root.
#pragma once

#include "scenes/formats/mesh/reader/reader.h"

typedef enum name_result { NAME_FOUND, NAME_MISSING, NAME_OUTSIDE } name_result;

// `name` is relative to the file `from`. It may have backslashes, percent escapes, another letter
// case, or folders in front that only its author had. *path is in the reader's storage.
name_result named_file_find(mesh_reader *reader, const char *from, const char *name,
                            const char **path);

// The same for a file that the scene can do without: NULL, and a record that says why.
const char *named_file_find_or_report(mesh_reader *reader, const char *from, const char *name);
