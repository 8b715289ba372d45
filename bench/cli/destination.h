// Where a run's results go, and what run.json says was asked for.
#pragma once

#include "bench/cli/options.h"
#include "bench/results/folder.h"

// Opens --out, or a new folder; under --dry-run only checks that it could. `machine` also gives
// the topology that is recorded.
pt_status open_destination(options *chosen, const catalog *scenes, const bench_context *machine,
                           result_folder **out, pt_error *err);
