// What the viewer shows and what its keys change, apart from any window.
#pragma once

#include "bench/viewer/fly_camera.h"
#include "bench/viewer/viewer.h"
#include "scenes/base/array.h"

typedef struct viewer_state {
    const viewer_options *options;
    pt_settings settings;
    fly_camera fly;
    double speed; // Units a second.
    uint32_t frame;
    surface_set *surfaces;
    scene_door_state *doors; // Every door, once the user has touched them.
    bool recording;
    ARRAY(pt_camera) recorded;
    pt_error notice; // The last thing to tell the user.
} viewer_state;

pt_status viewer_state_begin(viewer_state *out, const viewer_options *options, pt_error *err);
// Saves a recording that is under way. Call it even if viewer_state_begin failed.
pt_status viewer_state_end(viewer_state *self, pt_error *err);

// Acts on a letter of viewer_keys, and ignores others. Failures go to `notice`.
void viewer_state_press(viewer_state *self, int letter);

// Draws into `target`, and records the camera if it has moved. `counters` may be NULL.
pt_status viewer_state_draw(viewer_state *self, const pt_target *target, pt_counters *counters,
                            pt_error *err);

// "maze: nested, clipped, nearest, overlay none, recording". The caller frees it; NULL if out of
// memory.
char *viewer_state_describe(const viewer_state *self);
