// Threads and a picture for the peers that bring neither. The threads are bound like the engine's
// and, like those, do not sleep between frames. They exist only between wake and rest.
#pragma once

#include "bench/peers/backend.h"

#include <sched.h>
#include <stdatomic.h>

typedef struct pool_worker pool_worker;

// The first member of such a backend's state.
typedef struct thread_pool {
    peer_run run;
    void (*work)(struct thread_pool *self, uint32_t worker); // One worker's share of `frame`.
    uint32_t frame;
    uint32_t *picture; // Whole blocks of PICTURE_BLOCK pixels each way, on cache lines.
    size_t stride;

    pool_worker *workers;
    uint32_t started;
    cpu_set_t caller_cpus;
    atomic_uint generation, working;
    atomic_bool leaving;
} thread_pool;

enum { PICTURE_BLOCK = 16 };

pt_status thread_pool_prepare(thread_pool *self, void (*work)(thread_pool *self, uint32_t worker),
                              pt_error *err);

// For peer_backend.
pt_status thread_pool_wake(peer_run *run, pt_error *err);
void thread_pool_draw(peer_run *run, uint32_t frame);
void thread_pool_rest(peer_run *run);
void thread_pool_read(peer_run *run, uint32_t *picture);
void thread_pool_release(peer_run *run);
