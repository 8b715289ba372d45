#include "engine/threads/schedule.h"

#include <stdlib.h>

bool pt_schedule_create(pt_schedule *schedule, uint32_t worker_count) {
    *schedule =
        (pt_schedule){aligned_alloc(_Alignof(pt_tile_queue), worker_count * sizeof(pt_tile_queue)),
                      worker_count, 0};
    return schedule->queues;
}

void pt_schedule_free(pt_schedule *schedule) { free(schedule->queues); }

static uint32_t queue_size(const pt_schedule *schedule, uint32_t owner) {
    return (schedule->tile_count + schedule->worker_count - 1 - owner) / schedule->worker_count;
}

// Relaxed order is enough here: the pool's gate publishes the queues and the pixels.
void pt_schedule_distribute(pt_schedule *schedule, uint32_t tile_count) {
    schedule->tile_count = tile_count;
    for (uint32_t i = 0; i < schedule->worker_count; i++)
        atomic_store_explicit(&schedule->queues[i].turns, (uint64_t)queue_size(schedule, i) << 32,
                              memory_order_relaxed);
}

static bool pop(pt_tile_queue *queue, bool own, uint32_t *turn) {
    uint64_t turns = atomic_load_explicit(&queue->turns, memory_order_relaxed);
    do {
        const uint32_t next = (uint32_t)turns, end = (uint32_t)(turns >> 32);
        if (next == end) return false;
        *turn = own ? next : end - 1;
    } while (!atomic_compare_exchange_weak_explicit(&queue->turns, &turns,
                                                    own ? turns + 1 : turns - (UINT64_C(1) << 32),
                                                    memory_order_relaxed, memory_order_relaxed));
    return true;
}

static uint32_t tile_at(const pt_schedule *schedule, uint32_t owner, uint32_t turn) {
    const uint32_t size = queue_size(schedule, owner);
    const uint32_t index = turn % 2 ? size / 2 - 1 - turn / 2 : size / 2 + turn / 2;
    // The later owners' tiles lie lower, so their upper one is the nearer to the middle.
    return (2 * owner < schedule->worker_count ? index : size - 1 - index) *
               schedule->worker_count +
           owner;
}

bool pt_schedule_claim(const pt_schedule *schedule, uint32_t worker, uint32_t *queues_emptied,
                       uint32_t *tile) {
    for (; *queues_emptied < schedule->worker_count; ++*queues_emptied) {
        const uint32_t owner = (worker + *queues_emptied) % schedule->worker_count;
        uint32_t turn;
        if (!pop(&schedule->queues[owner], owner == worker, &turn)) continue;
        *tile = tile_at(schedule, owner, turn);
        return true;
    }
    return false;
}

double pt_replay_schedule(const double *tile_seconds, uint32_t tile_count, uint32_t thread_count) {
    if (!thread_count) return -1;
    struct {
        double clock;
        uint32_t queues_emptied;
    } *workers = calloc(thread_count, sizeof *workers);
    pt_schedule schedule = {0};
    double frame = -1;
    if (workers && pt_schedule_create(&schedule, thread_count)) {
        pt_schedule_distribute(&schedule, tile_count);
        frame = 0;
        for (;;) {
            uint32_t idle = 0, tile;
            for (uint32_t i = 1; i < thread_count; i++)
                if (workers[i].clock < workers[idle].clock) idle = i;
            if (!pt_schedule_claim(&schedule, idle, &workers[idle].queues_emptied, &tile)) break;
            workers[idle].clock += tile_seconds[tile];
            if (workers[idle].clock > frame) frame = workers[idle].clock;
        }
    }
    pt_schedule_free(&schedule);
    free(workers);
    return frame;
}
