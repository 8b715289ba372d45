// A set of scenes on its way through `compare`, `run` or `verify`.
#pragma once

#include "bench/cli/benchmark_flags.h"
#include "bench/measure/build_pair.h"
#include "bench/measure/experiment.h"
#include "bench/measure/host.h"
#include "bench/results/folder.h"

typedef struct suite {
    options *chosen;
    benchmark_flags flags;
    catalog scenes; // Of all shards.
    bench_context machine;
    build_pair builds; // Zeroed without --against.
    plan planned;
    experiment setup;
    load_meter meter;

    ARRAY(catalog_entry) pending; // This shard's scenes that have no results yet.
    size_t scenes_done;
    scene *loaded; // The next of them, or NULL.

    result_folder *folder; // `verify` needs none,
    results unsaved;       // and then keeps its rows here.
    const char *differences_folder;
    text_list warnings;
} suite;

// Plans the work and fills `pending`, but loads and writes nothing. Close it after a failure too.
pt_status suite_open(suite *opened, options *chosen, task job, pt_error *err);
void suite_close(suite *closed);

// Tries the inputs and opens the result folder. Under --dry-run it writes nothing.
pt_status suite_prepare(suite *self, pt_error *err);

// Measures and saves every pending scene, and completes the folder.
pt_status suite_measure(suite *self, pt_error *err);

static inline const results *suite_results(const suite *self) {
    return self->folder ? result_folder_results(self->folder) : &self->unsaved;
}
