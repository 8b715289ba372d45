#include "bench/peers/thread_pool.h"

#include "scenes/base/failure.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct pool_worker {
    thread_pool *owner;
    uint32_t index;
    pthread_t thread;
};

static size_t whole_blocks(uint32_t pixels) {
    return ((size_t)pixels + PICTURE_BLOCK - 1) / PICTURE_BLOCK * PICTURE_BLOCK;
}

pt_status thread_pool_prepare(thread_pool *self, void (*work)(thread_pool *self, uint32_t worker),
                              pt_error *err) {
    const pt_size size = self->run.job.size;
    self->work = work;
    self->stride = whole_blocks(size.width);
    self->picture = aligned_alloc(64, self->stride * whole_blocks(size.height) * sizeof(uint32_t));
    self->workers = calloc(self->run.topology.thread_count, sizeof *self->workers);
    return self->picture && self->workers ? PT_OK : fail_no_memory(err);
}

// A refusal leaves the thread unbound, as it does the engine's.
static void bind_worker(const pt_topology *topology, uint32_t worker) {
    if (topology->binding == PT_BIND_NONE) return;
    cpu_set_t place;
    CPU_ZERO(&place);
    CPU_SET(topology->worker_cpus[worker], &place);
    sched_setaffinity(0, sizeof place, &place);
}

// Yielding at once would cost a whole time slice whenever another process wants the CPU.
static void await_value(const atomic_uint *watched, unsigned wanted) {
    enum { LOOKS_PER_YIELD = 1 << 18 };
    for (unsigned looks = 1; atomic_load(watched) != wanted; looks++)
        if (looks % LOOKS_PER_YIELD == 0) sched_yield();
}

static void *serve(void *argument) {
    const pool_worker *worker = argument;
    thread_pool *self = worker->owner;
    bind_worker(&self->run.topology, worker->index);
    for (unsigned served = 0;; served++) {
        atomic_fetch_sub(&self->working, 1);
        await_value(&self->generation, served + 1);
        if (atomic_load(&self->leaving)) return NULL;
        self->work(self, worker->index);
    }
}

pt_status thread_pool_wake(peer_run *run, pt_error *err) {
    thread_pool *self = (thread_pool *)run;
    const uint32_t count = run->topology.thread_count;
    sched_getaffinity(0, sizeof self->caller_cpus, &self->caller_cpus);
    atomic_store(&self->generation, 0);
    atomic_store(&self->working, count - 1);
    atomic_store(&self->leaving, false);
    for (self->started = 1; self->started < count; self->started++) {
        pool_worker *worker = &self->workers[self->started];
        *worker = (pool_worker){.owner = self, .index = self->started};
        const int error = pthread_create(&worker->thread, NULL, serve, worker);
        if (error) {
            thread_pool_rest(run);
            return fail_with(err, PT_SYSTEM_ERROR, "cannot start a thread: %s", strerror(error));
        }
    }
    bind_worker(&run->topology, 0);
    await_value(&self->working, 0);
    return PT_OK;
}

void thread_pool_draw(peer_run *run, uint32_t frame) {
    thread_pool *self = (thread_pool *)run;
    self->frame = frame;
    atomic_store(&self->working, self->started - 1);
    atomic_fetch_add(&self->generation, 1);
    self->work(self, 0);
    await_value(&self->working, 0);
}

void thread_pool_rest(peer_run *run) {
    thread_pool *self = (thread_pool *)run;
    if (self->started == 0) return;
    atomic_store(&self->leaving, true);
    atomic_fetch_add(&self->generation, 1);
    for (uint32_t i = 1; i < self->started; i++) pthread_join(self->workers[i].thread, NULL);
    self->started = 0;
    sched_setaffinity(0, sizeof self->caller_cpus, &self->caller_cpus);
}

void thread_pool_read(peer_run *run, uint32_t *picture) {
    const thread_pool *self = (thread_pool *)run;
    const pt_size size = run->job.size;
    for (size_t y = 0; y < size.height; y++)
        memcpy(&picture[y * size.width], &self->picture[y * self->stride],
               size.width * sizeof *picture);
}

void thread_pool_release(peer_run *run) {
    thread_pool *self = (thread_pool *)run;
    thread_pool_rest(run);
    free(self->picture);
    free(self->workers);
}
