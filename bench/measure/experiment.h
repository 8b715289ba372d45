// Takes scenes through a plan: verifies, times and profiles each group, and gives the rows.
#pragma once

#include "bench/measure/budget.h"
#include "bench/measure/trial.h"
#include "scenes/catalog/catalog.h"

typedef struct experiment {
    task job;
    const plan *planned;
    bench_context *machine;
    build_pair *builds; // NULL without --against.
    pt_limits limits;
    uint32_t frame_count; // 0: all.
    uint64_t seed;
    verdict_rule rule;
    budget time_budget;
    double warm_up_seconds; // Rounds warm up for at least this long; there is always one.

    progress_callback progress; // Of one scene.
    // Both get the callback's context. A warning is one line.
    pt_status (*warn)(void *context, const char *warning, pt_error *err);
    // Asked only if there is a wrong picture to save.
    pt_status (*find_differences_folder)(void *context, const char **folder, pt_error *err);
} experiment;

// Refuses a scene whose times would not fit in MAX_TIMES_PER_SCENE.
pt_status experiment_admits(const experiment *setup, const scene *source, pt_error *err);

// Adds to `rows`. The caller frees *benchmark_json: Google Benchmark's report, or NULL. Unless the
// reference or a peer needs its description, `source` keeps only its world.
pt_status experiment_measure(experiment *setup, const catalog_entry *entry, scene *source,
                             results *rows, char **benchmark_json, pt_error *err);

// What Google Benchmark calls each group on a scene. NULL if memory runs out.
const char **benchmark_names(const plan *planned, task job, const char *scene_name, arena *storage);
