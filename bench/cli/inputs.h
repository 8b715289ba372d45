// The files that a command's scenes come from.
#pragma once

#include "bench/cli/options.h"

#include <jansson.h>

// Whether `path` is a scene's file, or one that an option names.
bool inputs_include(const options *chosen, const catalog *scenes, const char *path);

// Each such file's name, size, hash and edition, for run.json. For a shard it also loads the scenes
// of all shards, and hashes what they hold. The caller frees *out, after a failure too.
pt_status inputs_describe(const options *chosen, const catalog *scenes, json_t **out,
                          pt_error *err);

// Loads the scenes from files that `run_path` has rows of, and refuses one that has changed.
pt_status inputs_check_unchanged(const options *chosen, const catalog *scenes, const char *run_path,
                                 pt_error *err);
