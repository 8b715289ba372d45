#include "bench/measure/workload.h"

#include "scenes/base/failure.h"

#include <stdlib.h>

pt_status workload_create(scene *source, uint32_t frame_count, workload *out, pt_error *err) {
    if (!frame_count || frame_count > source->frame_count) frame_count = source->frame_count;
    *out = (workload){source, calloc(frame_count, sizeof *out->frames), frame_count};
    if (!out->frames) return fail_no_memory(err);
    for (uint32_t i = 0; i < frame_count; i++)
        out->frames[i] = source->frames[workload_frame_number(out, i)];
    return PT_OK;
}

void workload_free(workload *freed) {
    free(freed->frames);
    *freed = (workload){0};
}

uint32_t workload_frame_number(const workload *work, uint32_t frame) {
    return (uint32_t)((uint64_t)frame * work->source->frame_count / work->frame_count);
}

pt_status workload_pose(const workload *work, uint32_t frame, pt_frame *job, pt_error *err) {
    job->world = work->source->world;
    job->camera = work->frames[frame].camera;
    return scene_pose(work->source, &work->frames[frame], err);
}

pt_status workload_render(const workload *work, uint32_t frame, pt_renderer *renderer, pt_frame job,
                          pt_error *err) {
    const pt_status status = workload_pose(work, frame, &job, err);
    return status ? status : pt_render(renderer, &job, err);
}
