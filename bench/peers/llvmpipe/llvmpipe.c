// The rasterizing peer. docs/method.md says what it is spared, and why.
#include "bench/peers/backend.h"
#include "bench/peers/llvmpipe/autotune.h"
#include "scenes/base/failure.h"

#include <stdio.h>

typedef struct llvmpipe_run {
    peer_run run;
    gl_context context;
    framebuffer framebuffer;
    gl_setup setup;
    recording *frames;
} llvmpipe_run;

static void describe(llvmpipe_run *self) {
    static const char *const orders[] = {"back to front", "front to back", "sorted by texture",
                                         "by texture as read"};
    static const char *const formats[] = {"float", "24-bit", "16-bit"};
    const uint32_t frame_count = self->run.job.frame_count;
    size_t calls = 0;
    uint32_t frames_with_depth = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        calls += self->frames[i].calls.count;
        frames_with_depth += self->frames[i].tests_depth;
    }
    snprintf(self->run.setup, sizeof self->run.setup,
             "%s, OpenGL %s; %s, %s depth in %u of %u frames, %.0f draw calls a frame",
             glGetString(GL_RENDERER), glGetString(GL_VERSION), orders[self->setup.order],
             formats[self->setup.format], frames_with_depth, frame_count,
             (double)calls / frame_count);
    self->run.description.thread_count = gl_thread_count();
}

static pt_status record_frames(llvmpipe_run *self, visible_set *visible, pt_error *err) {
    pt_status status = autotune(&self->framebuffer, visible, &self->setup, err);
    for (uint32_t i = 0; status == PT_OK && !visible->cut_off && i < self->run.job.frame_count;
         i++) {
        status = visible_set_build(visible, i, err);
        if (status == PT_OK && !visible->cut_off)
            status = framebuffer_record(&self->framebuffer, visible, self->setup.order,
                                        &self->frames[i], err);
    }
    if (visible->cut_off)
        self->run.description.declined = "it has no portals to cut off at --max-depth";
    else if (status == PT_OK)
        describe(self);
    return status;
}

static pt_status prepare(peer_run *run, pt_error *err) {
    llvmpipe_run *self = (llvmpipe_run *)run;
    const peer_job *job = &run->job;
    mip_chain *mips = mip_chains_create(&job->source->desc);
    self->frames = calloc(job->frame_count, sizeof *self->frames);
    visible_set visible = {0};
    pt_status status = mips && self->frames ? PT_OK : fail_no_memory(err);
    if (status == PT_OK) status = gl_context_open(&self->context, &run->topology, err);
    if (status == PT_OK) status = framebuffer_init(&self->framebuffer, job, mips, err);
    if (status == PT_OK) status = visible_set_init(&visible, job, mips, err);
    if (status == PT_OK) status = record_frames(self, &visible, err);
    visible_set_free(&visible);
    mip_chains_destroy(mips, &job->source->desc);
    return status;
}

static pt_status wake(peer_run *run, pt_error *err) {
    return gl_context_enter(&((llvmpipe_run *)run)->context, err);
}

static void draw(peer_run *run, uint32_t frame) {
    const llvmpipe_run *self = (llvmpipe_run *)run;
    framebuffer_draw(&self->framebuffer, &self->frames[frame], self->setup.format);
}

// Its threads sleep between frames as it is.
static void rest(peer_run *run) { (void)run; }

static void read_picture(peer_run *run, uint32_t *picture) {
    framebuffer_read(&((llvmpipe_run *)run)->framebuffer, picture);
}

static void release(peer_run *run) {
    llvmpipe_run *self = (llvmpipe_run *)run;
    if (self->context.handle) wake(run, NULL);
    for (uint32_t i = 0; self->frames && i < run->job.frame_count; i++)
        recording_free(&self->frames[i]);
    free(self->frames);
    framebuffer_free(&self->framebuffer);
    gl_context_close(&self->context);
}

const peer_backend peer_llvmpipe = {
    .state_size = sizeof(llvmpipe_run),
    .prepare = prepare,
    .wake = wake,
    .draw = draw,
    .rest = rest,
    .read = read_picture,
    .release = release,
};
