// The command line, parsed and checked.
#pragma once

#include "bench/measure/plan.h"
#include "scenes/base/array.h"
#include "scenes/catalog/catalog.h"

#include <jansson.h>

// In the order of --help.
typedef enum option_id {
    OPTION_VARIANT,
    OPTION_PEER,
    OPTION_DRAW,
    OPTION_SHADING,
    OPTION_SIZE,
    OPTION_TILE,
    OPTION_THREADS,
    OPTION_ISA,
    OPTION_VIEWS,
    OPTION_WITH_DEPTH,
    OPTION_FRAME,
    OPTION_CAMERA,
    OPTION_FRAMES,
    OPTION_OVERLAY,
    OPTION_PLAN,
    OPTION_AGAINST,
    OPTION_ROUNDS,
    OPTION_BUDGET,
    OPTION_THRESHOLD,
    OPTION_SEED,
    OPTION_BIND,
    OPTION_MAX_DEPTH,
    OPTION_MAX_BOUNCES,
    OPTION_PATH,
    OPTION_IWAD,
    OPTION_FILE,
    OPTION_PALETTE,
    OPTION_OUT, // Those from here on do not shape a run's rows.
    OPTION_DEPTH,
    OPTION_OVERWRITE,
    OPTION_RESUME,
    OPTION_DRY_RUN,
    OPTION_SHARD,
    OPTION_REQUIRE,
    OPTION_SCALING,
    OPTION_CULLING,
    OPTION_RECORD,
    OPTION_NAMES,
    OPTION_HELP,
    OPTION_COUNT,
} option_id;

typedef uint64_t option_set;
#define OPTION_BIT(id) (UINT64_C(1) << (id))

const char *option_name(option_id id); // Without dashes.

typedef enum requirement { REQUIRE_NOT_SLOWER, REQUIRE_FASTER } requirement;
extern const name_list requirement_names;

typedef struct options options;

typedef struct command {
    const char *name, *summary;
    const char *usage; // What follows the name.
    const char *details, *examples;
    const char *operand; // What one is called.
    size_t fewest_operands, most_operands;
    option_set takes;
    bool takes_lists, takes_benchmark_flags, needs_out;
    const char *out_extension; // If --out names a file.
    const char *out_help;
    const char *defaults[OPTION_COUNT]; // Where they differ from other commands'.
    pt_status (*perform)(options *chosen, pt_error *err);
} command;

static inline bool command_takes(const command *verb, option_id id) {
    return id == OPTION_HELP || verb->takes & OPTION_BIT(id);
}

typedef ARRAY(const char *) text_list;

struct options {
    const command *verb;
    const char *const *arguments; // What followed the command's name. Ends with NULL.
    text_list operands, files, benchmark_flags;
    option_set given;
    const char *texts[OPTION_COUNT]; // As given, or the default, or NULL.

    matrix axes;
    uint32_t frame, frames; // 0 frames: all.
    pt_camera camera;
    int overlay, binding, requirement;
    uint32_t rounds;
    double budget, threshold;
    uint64_t seed;
    pt_limits limits;
    uint32_t shard, shard_count;

    json_t *other_build; // What the program of --against said about itself. Borrowed.

    arena storage;
    bool check_failed; // Set by a command that did its work and found a fault.
};

// With --help it prints that and checks no further. Free `out` after a failure too.
pt_status options_parse(const command *verb, const char *const *arguments, options *out,
                        pt_error *err);
void options_free(options *freed);

static inline bool option_given(const options *chosen, option_id id) {
    return chosen->given & OPTION_BIT(id);
}

pt_scene_options options_for_catalog(const options *chosen);

// For a command that takes no lists.
pt_settings options_for_frame(const options *chosen);
