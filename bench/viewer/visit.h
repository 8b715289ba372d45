// What the viewer shows and what its keys change, apart from any window.
#pragma once

#include "bench/viewer/flight.h"
#include "bench/viewer/viewer.h"
#include "scenes/base/array.h"

typedef struct visit {
    const viewer_options *options;
    pt_settings settings;
    flight flight;
    double speed; // Units a second.
    uint32_t frame;
    surface_set *surfaces;
    scene_door_state *doors; // Every door, once the user has touched them.
    bool recording;
    ARRAY(pt_camera) recorded;
    pt_error notice; // The last thing to tell the user.
} visit;

pt_status visit_begin(visit *out, const viewer_options *options, pt_error *err);
// Saves a recording that is under way. Call it even if visit_begin failed.
pt_status visit_end(visit *self, pt_error *err);

// Acts on a letter of viewer_keys, and ignores others. Failures go to `notice`.
void visit_press(visit *self, int letter);

// Draws into `target`, and records the camera if it has moved. `counters` may be NULL.
pt_status visit_draw(visit *self, const pt_target *target, pt_counters *counters, pt_error *err);

// "maze: nested, clipped, nearest, overlay none, recording". The caller frees it; NULL if out of
// memory.
char *visit_describe(const visit *self);
