// Runs a variant's preparation, and keeps the result with the world.
#pragma once

#include "engine/tile/registry.h"

// A renderer's workers, whether they are its own or its host's.
typedef struct pt_threads {
    pt_renderer *renderer;
    uint32_t count;
    void (*run_on_all)(pt_renderer *renderer, pt_job *job, void *context);
} pt_threads;

// NULL if the variant has not prepared this world.
const pt_prepared *pt_find_prepared(const pt_world *world, const pt_variant *variant);

// Does nothing if the variant needs no data or has it. `progress` may be NULL.
pt_status pt_prepare_once(pt_threads threads, const pt_world *world,
                          const pt_registered_variant *variant,
                          const pt_preparation_progress *progress, pt_error *err);
