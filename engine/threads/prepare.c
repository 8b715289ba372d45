#include "engine/threads/prepare.h"

#include "engine/base/clock.h"
#include "engine/base/error.h"

#include <fenv.h>
#include <stdatomic.h>

typedef struct runner {
    pt_preparation job; // First, so that its address is the runner's.
    pt_threads threads;
    const pt_preparation_progress *progress;
    pt_steps steps;
    atomic_uint next_step;
    double done; // Before the current steps.
    pt_status status;
    pt_error *err;
} runner;

// Only the first worker reports progress.
static void take_steps(void *context, uint32_t thread) {
    runner *self = context;
    const pt_steps steps = self->steps;
    for (uint32_t step; (step = atomic_fetch_add(&self->next_step, 1)) < steps.count;) {
        steps.run(steps.context, step, thread);
        if (thread || !self->progress) continue;
        const double done = lesser(self->done + steps.share * (step + 1) / steps.count, 1);
        self->status = self->progress->report(self->progress->context, done, self->err);
        if (self->status) atomic_store(&self->next_step, steps.count);
    }
}

static bool run_steps(pt_preparation *job, pt_steps steps) {
    runner *self = (runner *)job;
    if (self->status) return false;
    self->steps = steps;
    atomic_store(&self->next_step, 0);
    self->threads.run_on_all(self->threads.renderer, take_steps, self);
    self->done += steps.share;
    return !self->status;
}

const pt_prepared *pt_find_prepared(const pt_world *world, const pt_variant *variant) {
    const pt_prepared *found = atomic_load(&world->prepared);
    while (found && found->variant != variant) found = found->next;
    return found;
}

static pt_status prepare(pt_threads threads, pt_world *world, const pt_registered_variant *variant,
                         const pt_preparation_progress *progress, pt_error *err) {
    const double start = pt_seconds();
    runner self = {{world, threads.count, .run_steps = run_steps},
                   .threads = threads,
                   .progress = progress,
                   .err = err};
    const void *data = pt_preparer_of(variant)(&self.job);
    pt_arena_free(&self.job.scratch);
    const uint64_t bytes = pt_arena_used(&self.job.kept);
    pt_prepared *kept = data && !self.status ? pt_kept_memory(&self.job, 1, sizeof *kept) : NULL;
    if (!kept) {
        pt_arena_free(&self.job.kept);
        if (self.status) return self.status;
        return PT_OUT_OF_MEMORY(err);
    }
    *kept = (pt_prepared){atomic_load(&world->prepared),
                          &variant->variant,
                          data,
                          self.job.kept,
                          {pt_seconds() - start, bytes}};
    atomic_store(&world->prepared, kept);
    return PT_OK;
}

pt_status pt_prepare_once(pt_threads threads, const pt_world *world,
                          const pt_registered_variant *variant,
                          const pt_preparation_progress *progress, pt_error *err) {
    if (!pt_preparer_of(variant) || pt_find_prepared(world, &variant->variant)) return PT_OK;
    pt_world *shared = (pt_world *)world; // Other renderers may be drawing it.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&shared->preparing);
    const pt_status status = pt_find_prepared(world, &variant->variant)
                                 ? PT_OK
                                 : prepare(threads, shared, variant, progress, err);
    pthread_mutex_unlock(&shared->preparing);
    fesetenv(&callers);
    return status;
}
