// A window in which to fly through a scene.
#pragma once

#include "scenes/model/scene.h"

typedef struct viewer_options {
    scene *source;
    pt_renderer *renderer;
    pt_settings settings;    // To start with.
    pt_size size;            // Of the window. 0 x 0: 1280 x 720.
    uint32_t frame;          // Of the scene's path: the first camera, doors and objects.
    const pt_camera *camera; // Optional: replaces that frame's camera.
    // Where recorded paths go. NULL: "path.csv". A name that is taken gets a number.
    const char *record_path;
} viewer_options;

const char *viewer_missing(void); // NULL if it is built in; otherwise what the build lacked.
const char *viewer_keys(void);    // A line for each key, for --help.

// Returns when the window is closed. Fails with PT_BAD_ARGUMENT if it is not built in.
pt_status viewer_show(const viewer_options *options, pt_error *err);
