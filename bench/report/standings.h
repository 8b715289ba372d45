// How each variant did against its baseline, over all scenes of a run.
#pragma once

#include "bench/results/geometric_mean.h"
#include "bench/results/results.h"
#include "scenes/base/array.h"

// The counters that can explain a difference in time.
typedef enum work_kind {
    WORK_POLYGONS_DRAWN,
    WORK_DEPTH_TESTS,
    WORK_PIXELS_WRITTEN,
    WORK_POLYGON_CLIPS,
    WORK_CELL_VISITS,
    WORK_FRUSTUM_TESTS,
    WORK_KIND_COUNT,
} work_kind;

typedef struct standing {
    const char *renderer, *baseline;
    int draw;
    size_t row_count, verdicts[VERDICT_COUNT];
    size_t same_images, other_images;     // By image_hash, against the baseline.
    geometric_mean speedup;               // Of the rows that are not wrong.
    geometric_mean work[WORK_KIND_COUNT]; // As a share of the baseline's.
} standing;

typedef ARRAY(standing) standing_list;

// One for each variant and draw mode, by draw mode and then fastest first. Twins and repeats
// measure noise, and are left out if there is anything else to compare.
pt_status standings_of(const results *run, standing_list *out, pt_error *err);

// Equal texts of one run share their address.
static inline bool standing_is_baseline(const standing *of) { return of->renderer == of->baseline; }

bool renderer_measures_noise(const char *renderer);

// In any scene, with the renderer and the draw mode of `config`.
bool renderer_drew_wrong(const results *run, const result_config *config);
