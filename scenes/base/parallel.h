// Spreads independent tasks over a few threads, for loading and saving.
#pragma once

#include <stddef.h>

typedef void parallel_task(void *context, size_t index);

// Runs the task once for each index below `count`, in no set order, and returns when all are done.
// The calling thread takes part, so this cannot fail.
void parallel_for(size_t count, parallel_task *task, void *context);
