// How each variant did against its baseline, over all scenes of a run.
#pragma once

#include "bench/results/geometric_mean.h"
#include "bench/results/row_index.h"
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

// One variant in one draw mode and setting.
typedef struct standing {
    const overall_row *overall;
    size_t row_count, verdicts[VERDICT_COUNT]; // Of its scenes.
    bool counters_differ;                      // From the baseline's, in any scene.
    geometric_mean ms;
    geometric_mean work[WORK_KIND_COUNT]; // As a share of the baseline's.
    // Handed to `draw` in a frame, summed over the scenes.
    double portals_drawn, baseline_portals_drawn;
    size_t order; // Of its draw mode and setting in the run.
} standing;

typedef ARRAY(standing) standing_list;

// By setting and draw mode, and then fastest first. Wrong variants are left out. So are twins and
// repeats, which measure noise, if there is anything else to compare.
pt_status standings_of(const results *run, standing_list *out, pt_error *err);

// Equal texts of one run share their address.
static inline bool standing_is_baseline(const standing *of) {
    return of->overall->config->renderer == of->overall->baseline;
}

// The baseline's row in an index by CONFIG_ALL, or NULL.
const void *find_baseline_row(const row_index *index, const compare_row *row);

// The parts of the setting in which the variants' rows differ.
unsigned varying_setting_parts(const results *run);

bool renderer_measures_noise(const char *renderer);

// In any scene, with the renderer and the draw mode of `config`.
bool renderer_drew_wrong(const results *run, const result_config *config);
