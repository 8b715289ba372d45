// What the files behind verify.h share: the traced frame, and passes over it on several threads.
#pragma once

#include "bench/verify/tracer.h"
#include "bench/verify/verify.h"
#include "scenes/base/array.h"

enum { LEVEL_SHIFTS = 3 }; // -1, 0 and 1.

// The frame in one shading. Rows are as long as the frame is wide.
typedef struct traced_picture {
    ARRAY(uint32_t) ids;
    ARRAY(expected_color) colors;
    ARRAY(float) depths;
    uint64_t serial; // Of the frame that it holds.
} traced_picture;

typedef struct checked_picture {
    uint64_t hash;
    pixel_tally tally;
} checked_picture;

typedef struct worker worker;

struct reference {
    const scene *source;
    // For a soup, `source` is `as_read`, and `cut` has the scene that the engine draws.
    scene as_read;
    reference *cut;
    surface_set *surfaces;
    mip_chain *textures;
    surface_tree *boxes;
    cell_table *cells;
    worker *workers;
    uint32_t worker_count;

    uint64_t serial; // Counts the calls of reference_set_frame.
    bool has_frame;
    pinhole camera;
    placed_eye eye;
    pt_limits limits;
    traced_picture traced[PT_SHADING_NONE + 1][LEVEL_SHIFTS];
    ARRAY(checked_picture) checked;
};

typedef struct region {
    uint32_t left, top, right, bottom; // The last two are past the end.
} region;

// Called for parts of the frame, on several threads at once. They start on a block's corner.
typedef void region_job(const tracer *with, region part, void *context);
void reference_run(reference *ref, pt_shading shading, int level_shift, region_job *job,
                   void *context);

// Traces the frame, unless that has been done. Fails if `target` does not have its size.
pt_status reference_trace(reference *ref, const pt_target *target, pt_shading shading,
                          int level_shift, const traced_picture **out, pt_error *err);

static inline size_t target_offset(const pt_target *target, uint32_t x, uint32_t y) {
    return y * (target->stride ? target->stride : target->size.width) + x;
}
