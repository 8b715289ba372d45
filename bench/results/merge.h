// Joins the shards of one run.
#pragma once

#include "bench/results/folder.h"

// Refuses shards that are missing, doubled, incomplete, cut short or of another run. `mode` is
// FOLDER_CREATE or FOLDER_OVERWRITE. The page is left to report_write.
pt_status results_merge(const char *const *shard_paths, size_t shard_count, const char *out_path,
                        folder_mode mode, pt_error *err);
