// The least that a frame can cost: each thread stores one value to its own band of rows.
#include "bench/peers/thread_pool.h"

#include <stdio.h>
#include <wchar.h>

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemset stores pixels");

static void store_band(thread_pool *self, uint32_t worker) {
    const size_t rows = self->run.job.size.height, bands = self->run.topology.thread_count;
    const size_t first = rows * worker / bands, end = rows * (worker + 1) / bands;
    wmemset((wchar_t *)&self->picture[first * self->stride], (wchar_t)(0xff000000 | self->frame),
            (end - first) * self->stride);
}

static pt_status prepare(peer_run *run, pt_error *err) {
    snprintf(run->setup, sizeof run->setup, "wmemset, a band of rows for each thread");
    return thread_pool_prepare((thread_pool *)run, store_band, err);
}

const peer_backend peer_floor = {
    .state_size = sizeof(thread_pool),
    .follows_bounces = true,
    .prepare = prepare,
    .wake = thread_pool_wake,
    .draw = thread_pool_draw,
    .rest = thread_pool_rest,
    .read = thread_pool_read,
    .release = thread_pool_release,
};
