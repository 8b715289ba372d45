// The threads and the frame buffer that contenders share.
#pragma once

#include <portaltile.h>

typedef struct bench_context {
    pt_binding binding;
    double cpu_quota; // In CPUs; 0 if there is none.
    // What the affinity mask and the quota allow: for timed work, and for the rest.
    uint32_t default_threads, usable_cpus;
    pt_renderer *renderer; // Only one exists at a time, so that no idle pool competes.
} bench_context;

// Rounds down: threads that outrun a quota are all stopped until its next period.
uint32_t threads_within_quota(uint32_t threads, double quota);

// Starts with one thread. Close the context after a failure too.
pt_status bench_context_open(bench_context *opened, pt_binding binding, pt_error *err);
void bench_context_close(bench_context *closed); // Accepts a zeroed one.

// Replaces the renderer unless it has that many threads. 0 is the default.
pt_status bench_context_use_threads(bench_context *changed, uint32_t thread_count, pt_error *err);

// What a target has besides its pixels, as flags.
typedef enum target_planes {
    TARGET_PLAIN,
    TARGET_IDS = 1 << 0,
    TARGET_DEPTHS = 1 << 1
} target_planes;

// Rows start on cache lines. Free the target after a failure too.
pt_status target_allocate(pt_size size, unsigned planes, pt_target *out, pt_error *err);
void target_free(pt_target *target);
