// The parameters after a scene's colon, other than a generator's own.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/formats/mesh/mesh.h"

// Takes "key=value" out of `settings`, in place, and gives the value, or NULL if there is none.
// The value is a file name, which may hold dots, slashes and commas.
pt_status settings_take_file(char *settings, const char *key, arena *storage, const char **value,
                             pt_error *err);

// `name` with "key=value" among its settings, in sorted order. Those start with a colon at
// `stem_length`, if it has any, and a map's name stays first. NULL if out of memory.
const char *settings_insert(const char *name, size_t stem_length, const char *key,
                            const char *value, arena *storage);

// Reads `cells`, `light`, `sides` and `up`. Values that are the format's defaults are left zero.
pt_status mesh_settings_parse(const char *settings, mesh_format format, mesh_options *out,
                              pt_error *err);

// ":key=value,..." for those of them that are not zero, sorted, or "". NULL if out of memory.
const char *mesh_settings_format(const mesh_options *options, arena *storage);

// Sets a parameter to its default. Gives its name as the docs spell it, and the value that it had.
const char *mesh_settings_reset(mesh_options *options, const char *key, uint32_t *value);
