// Threads that join the caller in a task, frame after frame.
#pragma once

#include "engine/threads/placement.h"

typedef struct pt_pool pt_pool;

// `placement` must outlive the pool.
pt_status pt_pool_create(pt_placement *placement, size_t stack_bytes, pt_pool **out, pt_error *err);
void pt_pool_destroy(pt_pool *pool); // Accepts NULL.

// The caller runs the task with index 0, and must get the work done even if no other thread turns
// up. Returns when all the threads that took part have left it.
void pt_pool_run(pt_pool *pool, pt_job *task, void *context);

void pt_pool_rest(pt_pool *pool);
