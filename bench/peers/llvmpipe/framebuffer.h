// Frames recorded as static buffers and draw calls, and the frame buffers that they are drawn
// into.
#pragma once

#include "bench/peers/llvmpipe/draw_state.h"
#include "bench/peers/llvmpipe/order.h"

typedef enum depth_format { DEPTH_FLOAT, DEPTH_24, DEPTH_16, DEPTH_FORMATS } depth_format;

typedef struct framebuffer {
    pt_size size;
    gl_resources resources;
    GLuint without_depth, with_depth[DEPTH_FORMATS]; // Frame buffers around one colour texture.
} framebuffer;

// Free *out even if this fails.
pt_status framebuffer_init(framebuffer *out, const peer_job *job, const mip_chain *mips,
                           pt_error *err);
void framebuffer_free(framebuffer *freed);

typedef struct draw_call {
    draw_state state;
    bool tests_depth;
    pt_range indices;
} draw_call;

typedef struct recording {
    GLuint vertex_array, buffers[2];
    ARRAY(draw_call) calls;
    bool tests_depth;
} recording;

// Free *out even if this fails.
pt_status framebuffer_record(framebuffer *target, const visible_set *visible, draw_order order,
                             recording *out, pt_error *err);
void recording_free(recording *freed); // Accepts a zeroed one.

// Returns when the frame is complete.
void framebuffer_draw(const framebuffer *target, const recording *frame, depth_format format);
void framebuffer_read(const framebuffer *target, uint32_t *picture);
