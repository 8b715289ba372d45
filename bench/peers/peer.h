// Other renderers that draw the same frames, to set the engine's times against.
#pragma once

#include "scenes/model/scene.h"

typedef enum peer_output {
    PEER_OUTPUT_NOTHING, // The floor: there is no picture to check.
    PEER_OUTPUT_COLORS,  // Shaded as asked; under PT_SHADING_NONE, as for PT_SHADING_FLAT.
    PEER_OUTPUT_IDS,     // Visibility only, whatever the shading.
} peer_output;

typedef struct peer_backend peer_backend;

typedef struct peer {
    const char *name, *summary;
    peer_output output;
    const char *missing; // NULL if it is built in; otherwise what the build lacked.
    const peer_backend *backend;
} peer;

// "llvmpipe", "embree" and "floor", built in or not.
uint32_t peer_count(void);
const peer *peer_at(uint32_t index);     // NULL past the end.
const peer *peer_find(const char *name); // NULL if there is none.

// All that it points to must outlive the run. The scene's pose is changed.
typedef struct peer_job {
    scene *source;
    const scene_frame *frames;
    uint32_t frame_count; // At least one.
    pt_size size;
    pt_shading shading;
    const pt_limits *limits; // As in pt_settings.
    // Finds the visible polygons. The peer gets as many threads, on the same CPUs.
    pt_renderer *renderer;
} peer_job;

// A peer made ready for a job. Use it from the thread that prepared it. Runs of llvmpipe that exist
// at the same time must have the same number of threads.
typedef struct peer_run peer_run;

// Does all that is not timed. Fails with PT_BAD_ARGUMENT if the peer is not built in. A peer that
// cannot do the same work as the engine succeeds, and says so in peer_describe.
pt_status peer_prepare(const peer *chosen, const peer_job *job, peer_run **out, pt_error *err);
void peer_destroy(peer_run *run); // Accepts NULL.

typedef struct peer_description {
    const char *declined;  // If not NULL, why the work would differ. Such a run cannot draw.
    const char *setup;     // One line: version, and how it is driven.
    uint32_t thread_count; // What it really uses.
} peer_description;

peer_description peer_describe(const peer_run *run); // The strings belong to the run.

// Call peer_wake, any number of peer_draw and peer_read, then peer_rest. Time only peer_draw,
// which returns when the frame is complete. `frame` is an index into the job's frames.
pt_status peer_wake(peer_run *run, pt_error *err);
void peer_draw(peer_run *run, uint32_t frame);
void peer_rest(peer_run *run);

// The last frame drawn: a colour or a polygon id for each pixel, row 0 on top, without padding.
void peer_read(peer_run *run, uint32_t *picture);
