// What was measured: the columns that start every result file, and how their values are spelt.
#pragma once

#include <portaltile.h>

// An empty cell in a column of names or of signed counts.
enum { NO_VALUE = -1 };

typedef struct result_config {
    const char *scene;    // Canonical.
    const char *renderer; // A variant or a peer; a repeat is "nested#2".
    int draw;             // A pt_draw. NO_VALUE marks a peer.
    int shading;          // A pt_shading, or NO_VALUE.
    int isa;              // A pt_isa other than PT_ISA_BEST, or NO_VALUE.
    uint32_t threads;
    pt_size size;
    pt_size tile;   // 0 x 0 for a peer.
    uint32_t views; // In each timed call; 0 for one frame after another.
    int with_depth; // 1 if the timed frames wrote depths. Otherwise 0, or NO_VALUE in an old file.
    // The generator parameter that a sweep varies, and its value in `scene`. NULL or "" otherwise.
    const char *parameter, *value;
} result_config;

static inline bool config_is_peer(const result_config *config) { return config->draw == NO_VALUE; }

// The parts of a configuration, as flags.
typedef enum config_parts {
    CONFIG_SCENE = 1 << 0,
    CONFIG_RENDERER = 1 << 1,
    CONFIG_DRAW = 1 << 2,
    CONFIG_SHADING = 1 << 3,
    CONFIG_ISA = 1 << 4,
    CONFIG_THREADS = 1 << 5,
    CONFIG_SIZE = 1 << 6,
    CONFIG_TILE = 1 << 7,
    CONFIG_CALL = 1 << 8, // `views` and `with_depth`.
    CONFIG_ALL = (1 << 9) - 1,
    CONFIG_SETTING = CONFIG_ALL & ~(CONFIG_SCENE | CONFIG_RENDERER | CONFIG_DRAW),
} config_parts;

// Orders configurations as strcmp does, by the config_parts in `parts` alone.
int config_compare(const result_config *a, const result_config *b, unsigned parts);

typedef struct config_label {
    char text[320];
} config_label;

// Those parts in words: "maze, nested, clipped, nearest, avx2, 2 threads, 640x360, tile 256x64".
config_label config_describe(const result_config *config, unsigned parts);

typedef enum verdict {
    VERDICT_BASELINE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_SAME,
    VERDICT_UNCLEAR,
    VERDICT_WRONG,
    VERDICT_COUNT,
} verdict;

// What the check against the reference found. `run` does not check.
typedef enum picture_state { PICTURE_UNCHECKED, PICTURE_RIGHT, PICTURE_WRONG } picture_state;

// The names of an enum's values, which run from 0 to count - 1.
typedef struct name_list {
    const char *const *names;
    int count;
} name_list;

extern const name_list draw_names, shading_names, overlay_names, binding_names, verdict_names;
extern const name_list isa_names; // PT_ISA_BEST is "auto".

const char *name_of(const name_list *list, int value); // "" for NO_VALUE.

// Ignores letter case. The error reads `"x" is not one of a, b, c`.
pt_status name_parse(const name_list *list, const char *name, int *value, pt_error *err);
