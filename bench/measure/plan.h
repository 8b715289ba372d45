// From lists of option values to the groups of contenders that every scene is measured with.
#pragma once

#include "bench/measure/context.h"
#include "bench/peers/peer.h"
#include "bench/results/config.h"
#include "scenes/base/arena.h"

#include <jansson.h>

enum {
    MAX_AXIS_VALUES = 64,
    MAX_VIEWS = 65536,
    MAX_PIXELS_PER_CALL = 1 << 30,
    MAX_CONFIGURATIONS = 1024, // On each scene.
    MAX_ROWS = 100000,         // Scenes times configurations.
};

typedef enum task { TASK_COMPARE, TASK_RUN, TASK_VERIFY } task;

// One value on an axis; the axis says which member.
typedef union axis_value {
    const pt_variant *variant;
    const peer *peer;
    int choice;       // A pt_draw, pt_shading or pt_isa.
    pt_size size;     // A tile of 0 x 0 is the default.
    uint32_t threads; // 0 is the default.
} axis_value;

typedef struct axis {
    axis_value values[MAX_AXIS_VALUES];
    uint32_t count;
} axis;

typedef struct matrix {
    axis variants, peers, draws, shadings, isas, sizes, tiles, threads;
    uint32_t views; // In each library call; 0 if that was not asked for.
    bool with_depth;
    const json_t *other_build; // The greeting of --against, or NULL.
} matrix;

typedef struct contender {
    result_config config; // Without the scene.
    const pt_variant *variant;
    const peer *peer; // Exactly one of the two is set.
    // Indices in its group: whom it is compared with, and the two copies of one source that show
    // what code placement alone does. Those are equal if there is no twin.
    uint32_t baseline, original, twin;
    bool in_other_build; // That of --against, which knows the variant by its name.
    bool has_default_tile;
} contender;

// Contenders that share their rounds: they agree in shading, size and threads. Variants come
// before peers. Under TASK_RUN each contender is a group.
typedef struct group {
    const contender *contenders;
    uint32_t count, variant_count;
    uint32_t threads;
} group;

typedef struct plan {
    contender *contenders;
    group *groups;
    uint32_t contender_count, group_count;
    uint32_t comparison_count; // Contenders that are not their own baseline.
    const char *skipped;       // A line on the combinations that do not exist, or NULL.
} plan;

bool variant_draws(const pt_variant *variant, pt_draw draw);
bool variant_is_twin(const pt_variant *variant);

// Resolves defaults and drops repeated values, except of variants. `storage` owns the plan.
pt_status plan_create(const matrix *asked, task job, const bench_context *machine, arena *storage,
                      plan *out, pt_error *err);
