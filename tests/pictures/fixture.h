// Draws a frame in every way that the engine can, and holds it to every promise about pictures.
#pragma once

#include "bench/verify/verify.h"
#include "tests/pictures/canvas.h"

typedef struct fixture {
    scene *source;
    reference *ref;
    pt_renderer *single, *threaded; // One thread and three.
    uint64_t pictures;              // Drawn so far. Picks the next tile size.
    uint64_t checked_pixels;
    pixel_tally tally;
} fixture;

fixture fixture_open(scene *source); // Takes the scene.
void fixture_close(fixture *self);

typedef struct shot {
    scene_frame frame;
    pt_size size;
    pt_shading shading;
    const pt_limits *limits;
} shot;

static inline shot shot_from(pt_camera camera, pt_size size) {
    return (shot){.frame.camera = camera, .size = size};
}

// Draws on a new canvas. Of the settings, the shading and the limits are the shot's.
pt_target fixture_draw(fixture *in, const shot *taken, pt_settings settings, pt_counters *counters);

// Draws one picture and checks it against the reference.
pixel_tally fixture_check(fixture *in, const shot *taken, pt_settings settings);

// Tries every variant, draw mode and instruction set, with several tile sizes and thread counts.
// Returns whether all promises held, and prints each one that did not.
bool fixture_check_all(fixture *in, const shot *taken);
