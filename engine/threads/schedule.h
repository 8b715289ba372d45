// Hands out a frame's tiles.
//
// Each worker has a queue, and tiles go to the queues in turn, the same way every frame. So a
// tile's pixels stay in one core's cache, and the costly tiles at the horizon are shared out. A
// worker starts in the middle of the frame, so that its cheap tiles come last. When its queue is
// empty, it steals from the back of another worker's.
#pragma once

#include "engine/base/arena.h"
#include <portaltile.h>
#include <stdatomic.h>

typedef struct pt_tile_queue {
    _Alignas(2 * PT_CACHE_LINE) _Atomic uint64_t turns; // The next one, and the end << 32.
} pt_tile_queue;

typedef struct pt_schedule {
    pt_tile_queue *queues;
    uint32_t worker_count, tile_count;
} pt_schedule;

// False if out of memory.
bool pt_schedule_create(pt_schedule *schedule, uint32_t worker_count);
void pt_schedule_free(pt_schedule *schedule);

void pt_schedule_distribute(pt_schedule *schedule, uint32_t tile_count);

// False when no tile is left. `queues_emptied` is the worker's own, and starts each frame at 0.
bool pt_schedule_claim(const pt_schedule *schedule, uint32_t worker, uint32_t *queues_emptied,
                       uint32_t *tile);
