#include "engine/threads/pool.h"

#include "engine/base/arena.h"
#include "engine/base/clock.h"
#include "engine/base/error.h"
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Waking a thread takes a good part of a frame, so workers stay up for about the gap between two.
static const double SPIN_SECONDS = 300e-6;

// The gate is a run's number, whether it still admits threads, and how many are inside. The caller
// closes it when the work is handed out, and so never waits for a thread that has not started.
#define GATE_RUN (UINT64_C(1) << 32)
#define GATE_OPEN (UINT64_C(1) << 31)
#define GATE_INSIDE (GATE_OPEN - 1)

typedef struct member {
    pt_pool *pool;
    pthread_t thread;
    uint32_t index;
} member;

struct pt_pool {
    _Alignas(PT_CACHE_LINE) _Atomic uint64_t gate;
    atomic_bool resting, stopping;
    _Atomic uint32_t sleepers;
    _Alignas(PT_CACHE_LINE) pthread_mutex_t lock;
    pthread_cond_t wake;
    pt_placement *placement;
    pt_job *task;
    void *context;
    bool crowded; // More threads than CPUs: one that waits must let the others run.
    uint32_t started;
    member members[];
};

static void wait_a_moment(bool yield) {
    if (yield) {
        sched_yield();
        return;
    }
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

static bool has_news(pt_pool *pool, uint64_t last_run) {
    return atomic_load(&pool->gate) / GATE_RUN != last_run || atomic_load(&pool->stopping);
}

static void wait_for_news(pt_pool *pool, uint64_t last_run) {
    const double deadline = pt_seconds() + SPIN_SECONDS;
    while (!atomic_load(&pool->resting) && pt_seconds() < deadline) {
        if (has_news(pool, last_run)) return;
        wait_a_moment(pool->crowded);
    }
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_news(pool, last_run)) pthread_cond_wait(&pool->wake, &pool->lock);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
}

static void *serve(void *argument) {
    const member *self = argument;
    pt_pool *pool = self->pool;
    fesetenv(FE_DFL_ENV); // A thread starts with its creator's.
    for (uint64_t last_run = 0;;) {
        wait_for_news(pool, last_run);
        if (atomic_load(&pool->stopping)) return NULL;
        uint64_t gate = atomic_load(&pool->gate);
        while (gate & GATE_OPEN && !atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1)) {
        }
        last_run = gate / GATE_RUN;
        if (!(gate & GATE_OPEN)) continue;
        pool->task(pool->context, self->index);
        atomic_fetch_sub(&pool->gate, 1);
    }
}

static void wake_sleepers(pt_pool *pool) {
    if (!atomic_load(&pool->sleepers)) return;
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock); // Whoever was about to sleep now does, and can be woken.
    pthread_cond_broadcast(&pool->wake);
}

void pt_pool_run(pt_pool *pool, pt_job *task, void *context) {
    pool->task = task;
    pool->context = context;
    pt_placement_move_caller(pool->placement);
    atomic_store_explicit(&pool->resting, false, memory_order_relaxed);
    atomic_fetch_add(&pool->gate, GATE_RUN | GATE_OPEN);
    wake_sleepers(pool);
    pool->task(pool->context, 0);
    atomic_fetch_and(&pool->gate, ~GATE_OPEN);
    const double patience = pt_seconds() + SPIN_SECONDS;
    while (atomic_load(&pool->gate) & GATE_INSIDE)
        wait_a_moment(pool->crowded || pt_seconds() > patience);
}

void pt_pool_rest(pt_pool *pool) { atomic_store(&pool->resting, true); }

static int start_threads(pt_pool *pool, uint32_t count, size_t stack_bytes) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error) return error;
    error = pthread_attr_setstacksize(&attributes, stack_bytes);
    while (!error && pool->started < count) {
        member *next = &pool->members[pool->started];
        *next = (member){.pool = pool, .index = pool->started + 1};
        error = pthread_create(&next->thread, &attributes, serve, next);
        if (error) break;
        pool->started++;
        pt_placement_bind(pool->placement, next->index, next->thread);
    }
    pthread_attr_destroy(&attributes);
    return error;
}

pt_status pt_pool_create(pt_placement *placement, size_t stack_bytes, pt_pool **out,
                         pt_error *err) {
    const uint32_t threads = placement->summary.thread_count;
    pt_pool *pool =
        aligned_alloc(PT_CACHE_LINE, pt_whole_lines(sizeof *pool + threads * sizeof(member)));
    if (!pool) return PT_OUT_OF_MEMORY(err);
    *pool = (pt_pool){
        .resting = true,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .wake = PTHREAD_COND_INITIALIZER,
        .placement = placement,
        .crowded = threads > placement->summary.hardware_threads,
    };
    const int error = start_threads(pool, threads - 1, stack_bytes);
    if (!error) {
        *out = pool;
        return PT_OK;
    }
    const uint32_t failed = pool->started + 2;
    pt_pool_destroy(pool);
    return PT_FAIL(err, PT_SYSTEM_ERROR, "cannot start thread %u of %u: %s", failed, threads,
                   strerror(error));
}

void pt_pool_destroy(pt_pool *pool) {
    if (!pool) return;
    atomic_store(&pool->stopping, true);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < pool->started; i++) pthread_join(pool->members[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
