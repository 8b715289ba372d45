// Google Benchmark for C. Its state is global, so one thread uses this at a time.
#pragma once

#include <portaltile.h>

#ifdef __cplusplus
extern "C" {
#endif

// What its own reporter prints to standard output.
typedef enum gbench_display {
    GBENCH_DISPLAY_NOTHING,
    GBENCH_DISPLAY_ALL,
    GBENCH_DISPLAY_AGGREGATES
} gbench_display;

// `flags` are --benchmark_* arguments.
pt_status gbench_start(const char *const *flags, size_t flag_count, gbench_display shown,
                       pt_error *err);
void gbench_finish(void); // Ends what that reporter prints.

typedef struct gbench_state gbench_state;

typedef struct gbench_suite {
    const char *const *names;
    size_t count;
    // Called for each benchmark that the flags select, once per repetition. It must loop on
    // gbench_keep_running, or skip. After a failure no other call is made.
    pt_status (*body)(gbench_state *state, size_t index, void *context, pt_error *err);
    void *context;
} gbench_suite;

// The caller frees *json, which is NULL unless something was reported.
pt_status gbench_run(const gbench_suite *suite, char **json, pt_error *err);

// How many of the names the flags select. Prints them only for --benchmark_list_tests.
pt_status gbench_count(const char *const *names, size_t count, size_t *selected, pt_error *err);

// True once: the body then does that many iterations, and adds the time of each.
bool gbench_keep_running(gbench_state *state, uint32_t iterations);
void gbench_add_time(gbench_state *state, double seconds);
void gbench_set_counter(gbench_state *state, const char *name, double value);
void gbench_skip(gbench_state *state, const char *reason);

#ifdef __cplusplus
}
#endif
