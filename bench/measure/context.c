#include "bench/measure/context.h"

#include "bench/measure/host.h"
#include "scenes/base/failure.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, PIXELS_PER_LINE = CACHE_LINE / sizeof(uint32_t) };

uint32_t threads_within_quota(uint32_t threads, double quota) {
    if (quota > 0 && quota < threads) threads = (uint32_t)quota;
    return threads < 1 ? 1 : threads > PT_MAX_THREADS ? PT_MAX_THREADS : threads;
}

pt_status bench_context_open(bench_context *opened, pt_binding binding, pt_error *err) {
    *opened = (bench_context){.binding = binding, .cpu_quota = cpu_quota_under("")};
    const pt_status status = bench_context_use_threads(opened, 1, err);
    if (status) return status;
    const pt_topology topology = pt_renderer_topology(opened->renderer);
    opened->usable_cpus = threads_within_quota(topology.hardware_threads, opened->cpu_quota);
    opened->default_threads = binding == PT_BIND_HARDWARE_THREADS
                                  ? opened->usable_cpus
                                  : threads_within_quota(topology.cores, opened->cpu_quota);
    return PT_OK;
}

void bench_context_close(bench_context *closed) {
    pt_renderer_destroy(closed->renderer);
    closed->renderer = NULL;
}

pt_status bench_context_use_threads(bench_context *changed, uint32_t thread_count, pt_error *err) {
    if (!thread_count) thread_count = changed->default_threads;
    if (changed->renderer && pt_renderer_topology(changed->renderer).thread_count == thread_count)
        return PT_OK;
    bench_context_close(changed);
    const pt_options options = {.thread_count = thread_count, .binding = changed->binding};
    return pt_renderer_create(&options, &changed->renderer, err);
}

pt_status target_allocate(pt_size size, unsigned planes, pt_target *out, pt_error *err) {
    const size_t lines_per_row = (size.width + PIXELS_PER_LINE - 1) / PIXELS_PER_LINE;
    const size_t bytes = lines_per_row * CACHE_LINE * size.height;
    const bool with_ids = planes & TARGET_IDS, with_depths = planes & TARGET_DEPTHS;
    *out = (pt_target){.pixels = aligned_alloc(CACHE_LINE, bytes),
                       .ids = with_ids ? aligned_alloc(CACHE_LINE, bytes) : NULL,
                       .depths = with_depths ? aligned_alloc(CACHE_LINE, bytes) : NULL,
                       .size = size,
                       .stride = lines_per_row * PIXELS_PER_LINE};
    return !out->pixels || (with_ids && !out->ids) || (with_depths && !out->depths)
               ? fail_no_memory(err)
               : PT_OK;
}

void target_free(pt_target *target) {
    free(target->pixels);
    free(target->ids);
    free(target->depths);
    *target = (pt_target){0};
}
