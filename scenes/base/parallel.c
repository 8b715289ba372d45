#include "scenes/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 8 }; // Each may hold a whole image.

typedef struct task_queue {
    parallel_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
} task_queue;

static void *run_tasks(void *context) {
    task_queue *queue = context;
    for (size_t index; (index = queue->next++) < queue->count;) queue->task(queue->context, index);
    return NULL;
}

void parallel_for(size_t count, parallel_task *task, void *context) {
    task_queue queue = {.task = task, .context = context, .count = count};
    cpu_set_t cpus;
    const size_t usable =
        sched_getaffinity(0, sizeof cpus, &cpus) ? MAX_THREADS : (size_t)CPU_COUNT(&cpus);
    pthread_t threads[MAX_THREADS - 1];
    size_t started = 0;
    while (started < MAX_THREADS - 1 && started + 1 < usable && started + 1 < count &&
           pthread_create(&threads[started], NULL, run_tasks, &queue) == 0)
        started++;
    run_tasks(&queue);
    while (started) pthread_join(threads[--started], NULL);
}
