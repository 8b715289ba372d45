// Made-up runs, and checks of the files that they become.
#pragma once

#include "bench/results/folder.h"
#include "tests/scratch.h"

extern pt_error last_error;

#define assert_ok(call) assert_succeeded(call, &last_error)
#define assert_bad(call, words) assert_refused(call, &last_error, words)

void assert_contains(const char *text, const char *words);
size_t count_of(const char *text, const char *words);

const char *text_of_file(const char *path); // Lasts until the program ends.

void replace_in_file(const char *path, const char *old_text, const char *new_text); // Once.

// Runs a shell command and returns its exit status. What it printed is in the file "output".
__attribute__((format(printf, 1, 2))) int shell(const char *format, ...);

// Copies a folder that the first release wrote into the working directory.
void copy_released(const char *name);

// One configuration's results. Zeroed fields get plain values.
typedef struct made_up {
    const char *scene, *renderer; // "maze", "nested".
    const char *baseline;         // NULL leaves out the comparison.
    const char *parameter, *value;
    bool is_peer;
    pt_draw draw;
    pt_isa isa;
    uint32_t threads, tile_width, frames, rounds, views;
    bool with_depth;
    double ms;      // The mean. Frame i takes a multiple that depends on i alone.
    double speedup; // Its interval is 1% to either side.
    verdict verdict;
    bool lacks_interval;
    int64_t wrong_pixels;
    pt_counters counters;
    uint64_t scene_hash, image_hash;
} made_up;

void add_made_up(results *rows, made_up row);

run_request plain_request(void);

// Saves each row as if it were a scene, and leaves the run incomplete.
result_folder *begin_run(const char *path, const run_request *request, const made_up *rows,
                         size_t count);
void save_run_of(const char *path, const run_request *request, const made_up *rows, size_t count);

#define ROWS(...)                                                                                  \
    (const made_up[]){__VA_ARGS__}, sizeof((const made_up[]){__VA_ARGS__}) / sizeof(made_up)
#define save_run(path, ...) save_run_of(path, NULL, ROWS(__VA_ARGS__))

// The same with a date, which is also the run's id, a machine, and the default options.
void save_dated_run(const char *path, const char *date, const char *machine, const made_up *rows,
                    size_t count);
