// The files that a command's scenes come from.
#pragma once

#include "bench/cli/options.h"

#include <jansson.h>

// Whether `path` is a scene's file, or one that an option names.
bool inputs_include(const options *chosen, const catalog *scenes, const char *path);

// Each such file's name, size, hash and edition, for run.json. NULL if memory runs out.
json_t *inputs_describe(const options *chosen, const catalog *scenes);

// Loads the scenes from files that `run_path` has rows of, and refuses one that has changed.
pt_status inputs_check_unchanged(const options *chosen, const catalog *scenes, const char *run_path,
                                 pt_error *err);
