// The two processes of `compare --against`. This build is timed in a child process too, so that
// both sides live under the same conditions.
#pragma once

#include "bench/measure/build_process.h"
#include "bench/measure/interleave.h"
#include "bench/measure/trial.h"

typedef enum build_side { THIS_BUILD, OTHER_BUILD, BUILD_SIDES } build_side;

struct build_pair {
    build_process processes[BUILD_SIDES];
    json_t *other_greeting;
    // Words of the command line that both sides get, and the SCENE argument.
    const char *const *options;
    size_t option_count;
    const char *scene;

    uint32_t starts;      // So far.
    double start_seconds; // What the last one took.
    double longest_wait;  // For this build, on this trial. It tells when the other one hangs.
};

// Asks `other_program` what it is. Close the pair after a failure too.
pt_status build_pair_open(build_pair *pair, const char *other_program, bool (*interrupted)(void),
                          pt_error *err);
void build_pair_close(build_pair *pair); // Accepts a zeroed pair.

// Starts both sides afresh, and has them load the trial's scene.
pt_status build_pair_start(const trial *current, pt_error *err);
void build_pair_stop(build_pair *pair);

// The other build's part of trial_check, after this build's, which took `own_seconds`.
pt_status build_pair_check(trial *current, double own_seconds, pt_error *err);
pt_status build_pair_save_differences(const trial *current, const measurement *variant,
                                      const char *path, pt_error *err);

pt_status build_pair_time(const trial *current, frame_batch batch, double *ms, pt_error *err);
pt_status build_pair_profile(const trial *current, pt_error *err);

// The other build's "version", "commit", "compiler", "build_type" and "flags".
static inline json_t *build_pair_other(const build_pair *pair) {
    return json_object_get(pair->other_greeting, "build");
}
