#include "bench/measure/view_batch.h"

#include "bench/measure/context.h"
#include "scenes/base/failure.h"

#include <stdlib.h>

pt_status view_batch_create(uint32_t count, pt_size size, unsigned planes, view_batch *out,
                            pt_error *err) {
    *out = (view_batch){.frames = calloc(count, sizeof *out->frames)};
    pt_status status = out->frames ? PT_OK : fail_no_memory(err);
    while (!status && out->count < count)
        status = target_allocate(size, planes, &out->frames[out->count++].target, err);
    return status;
}

void view_batch_free(view_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) target_free(&batch->frames[i].target);
    free(batch->frames);
    *batch = (view_batch){0};
}

pt_status view_batch_pose(const view_batch *batch, const workload *work, uint32_t first,
                          pt_frame job, pt_error *err) {
    const pt_status status = workload_pose(work, first, &job, err);
    for (uint32_t i = 0; i < batch->count; i++) {
        job.camera = work->frames[(first + i) % work->frame_count].camera;
        job.target = batch->frames[i].target;
        batch->frames[i] = job;
    }
    return status;
}
