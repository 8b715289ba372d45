#include "bench/peers/crew.h"

#include "scenes/base/failure.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct crew_member {
    crew *owner;
    uint32_t index;
    pthread_t thread;
};

static size_t whole_blocks(uint32_t pixels) {
    return ((size_t)pixels + CREW_BLOCK - 1) / CREW_BLOCK * CREW_BLOCK;
}

pt_status crew_prepare(crew *self, void (*work)(crew *self, uint32_t member), pt_error *err) {
    const pt_size size = self->run.job.size;
    self->work = work;
    self->stride = whole_blocks(size.width);
    self->picture = aligned_alloc(64, self->stride * whole_blocks(size.height) * sizeof(uint32_t));
    self->members = calloc(self->run.topology.thread_count, sizeof *self->members);
    return self->picture && self->members ? PT_OK : fail_no_memory(err);
}

// A refusal leaves the thread unbound, as it does the engine's.
static void take_place(const pt_topology *topology, uint32_t member) {
    if (topology->binding == PT_BIND_NONE) return;
    cpu_set_t place;
    CPU_ZERO(&place);
    CPU_SET(topology->worker_cpus[member], &place);
    sched_setaffinity(0, sizeof place, &place);
}

// Yielding at once would cost a whole time slice whenever another process wants the CPU.
static void await_value(const atomic_uint *watched, unsigned wanted) {
    enum { LOOKS_PER_YIELD = 1 << 18 };
    for (unsigned looks = 1; atomic_load(watched) != wanted; looks++)
        if (looks % LOOKS_PER_YIELD == 0) sched_yield();
}

static void *serve(void *argument) {
    const crew_member *member = argument;
    crew *self = member->owner;
    take_place(&self->run.topology, member->index);
    for (unsigned served = 0;; served++) {
        atomic_fetch_sub(&self->working, 1);
        await_value(&self->generation, served + 1);
        if (atomic_load(&self->leaving)) return NULL;
        self->work(self, member->index);
    }
}

pt_status crew_wake(peer_run *run, pt_error *err) {
    crew *self = (crew *)run;
    const uint32_t count = run->topology.thread_count;
    sched_getaffinity(0, sizeof self->caller_cpus, &self->caller_cpus);
    atomic_store(&self->generation, 0);
    atomic_store(&self->working, count - 1);
    atomic_store(&self->leaving, false);
    for (self->started = 1; self->started < count; self->started++) {
        crew_member *member = &self->members[self->started];
        *member = (crew_member){.owner = self, .index = self->started};
        const int error = pthread_create(&member->thread, NULL, serve, member);
        if (error) {
            crew_rest(run);
            return fail_with(err, PT_SYSTEM_ERROR, "cannot start a thread: %s", strerror(error));
        }
    }
    take_place(&run->topology, 0);
    await_value(&self->working, 0);
    return PT_OK;
}

void crew_draw(peer_run *run, uint32_t frame) {
    crew *self = (crew *)run;
    self->frame = frame;
    atomic_store(&self->working, self->started - 1);
    atomic_fetch_add(&self->generation, 1);
    self->work(self, 0);
    await_value(&self->working, 0);
}

void crew_rest(peer_run *run) {
    crew *self = (crew *)run;
    if (self->started == 0) return;
    atomic_store(&self->leaving, true);
    atomic_fetch_add(&self->generation, 1);
    for (uint32_t i = 1; i < self->started; i++) pthread_join(self->members[i].thread, NULL);
    self->started = 0;
    sched_setaffinity(0, sizeof self->caller_cpus, &self->caller_cpus);
}

void crew_read(peer_run *run, uint32_t *picture) {
    const crew *self = (crew *)run;
    const pt_size size = run->job.size;
    for (size_t y = 0; y < size.height; y++)
        memcpy(&picture[y * size.width], &self->picture[y * self->stride],
               size.width * sizeof *picture);
}

void crew_release(peer_run *run) {
    crew *self = (crew *)run;
    crew_rest(run);
    free(self->picture);
    free(self->members);
}
