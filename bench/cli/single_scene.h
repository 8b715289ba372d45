// One scene and a renderer, for the commands that draw single frames.
#pragma once

#include "bench/cli/options.h"

typedef struct single_scene {
    scene *source;
    bench_context machine;
    scene_frame frame; // What --frame and --camera select.
} single_scene;

// Checks the options against the scene. Close it after a failure too.
pt_status single_scene_open(const options *chosen, single_scene *out, pt_error *err);
void single_scene_close(single_scene *closed);

// Refuses a variant that lacks the draw mode.
pt_status check_combination(const options *chosen, pt_error *err);

void print_scene_warnings(const scene *source);
