// A scene and the frames of it that are drawn.
#pragma once

#include "scenes/model/scene.h"

typedef struct workload {
    scene *source;
    scene_frame *frames;
    uint32_t frame_count;
} workload;

// Spreads that many frames evenly over the path; 0, or more than there are, takes all.
pt_status workload_create(scene *source, uint32_t frame_count, workload *out, pt_error *err);
void workload_free(workload *freed); // Leaves the scene. Accepts a zeroed workload.

// The frame's place on the scene's path, as `render --frame` takes it.
uint32_t workload_frame_number(const workload *work, uint32_t frame);

// Sets the world's doors and objects, and gives `job` the world and the camera.
pt_status workload_pose(const workload *work, uint32_t frame, pt_frame *job, pt_error *err);

// Poses and renders.
pt_status workload_render(const workload *work, uint32_t frame, pt_renderer *renderer, pt_frame job,
                          pt_error *err);
