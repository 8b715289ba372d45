// Joins the shards of one run.
#pragma once

#include "bench/results/folder.h"

// Refuses shards that are missing, doubled, incomplete, cut short or of another run. `mode` is
// FOLDER_CREATE or FOLDER_OVERWRITE. The page is left to the caller, who closes *out, after a
// failure too.
pt_status results_merge(const char *const *shard_paths, size_t shard_count, const char *out_path,
                        folder_mode mode, result_folder **out, pt_error *err);
