#include "bench/peers/llvmpipe/canvas.h"

#include "scenes/base/failure.h"

#include <string.h>

static GLuint create_frame_buffer(GLuint color) {
    GLuint frame_buffer;
    glCreateFramebuffers(1, &frame_buffer);
    glNamedFramebufferTexture(frame_buffer, GL_COLOR_ATTACHMENT0, color, 0);
    return frame_buffer;
}

pt_status canvas_init(canvas *out, const peer_job *job, const mip_chain *mips, pt_error *err) {
    static const GLenum depth_formats[DEPTH_FORMATS] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT24,
                                                        GL_DEPTH_COMPONENT16};
    const GLsizei width = (GLsizei)job->size.width, height = (GLsizei)job->size.height;
    *out = (canvas){.size = job->size};
    // An unsized format with BGRA data gets BGRA storage, which the "linear" rasterizer needs.
    GLuint color;
    glGenTextures(1, &color);
    glBindTexture(GL_TEXTURE_2D, color);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
    out->without_depth = create_frame_buffer(color);
    for (int i = 0; i < DEPTH_FORMATS; i++) {
        GLuint depth;
        glCreateRenderbuffers(1, &depth);
        glNamedRenderbufferStorage(depth, depth_formats[i], width, height);
        out->with_depth[i] = create_frame_buffer(color);
        glNamedFramebufferRenderbuffer(out->with_depth[i], GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                       depth);
    }
    glViewport(0, 0, width, height);
    glDisable(GL_DITHER);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glDepthFunc(GL_GEQUAL);
    const pt_status status = paint_box_init(&out->paints, job, mips, err);
    return status == PT_OK ? gl_status(err) : status;
}

void canvas_free(canvas *doomed) { paint_box_free(&doomed->paints); }

static void add_attribute(GLuint array, vertex_attribute attribute, GLint size, size_t offset) {
    const bool bytes = size == GL_BGRA;
    glEnableVertexArrayAttrib(array, attribute);
    glVertexArrayAttribFormat(array, attribute, size, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes,
                              (GLuint)offset);
    glVertexArrayAttribBinding(array, attribute, 0);
}

static void upload(const sight *seen, const uint32_t *indices, recording *out) {
    glCreateBuffers(2, out->buffers);
    glNamedBufferData(out->buffers[0], (GLsizeiptr)(seen->vertices.count * sizeof(vertex)),
                      seen->vertices.items, GL_STATIC_DRAW);
    glNamedBufferData(out->buffers[1], (GLsizeiptr)(seen->indices.count * sizeof *indices), indices,
                      GL_STATIC_DRAW);
    glCreateVertexArrays(1, &out->vertex_array);
    glVertexArrayVertexBuffer(out->vertex_array, 0, out->buffers[0], 0, sizeof(vertex));
    glVertexArrayElementBuffer(out->vertex_array, out->buffers[1]);
    add_attribute(out->vertex_array, ATTRIBUTE_POSITION, 4, offsetof(vertex, position));
    add_attribute(out->vertex_array, ATTRIBUTE_COLOR, GL_BGRA, offsetof(vertex, color));
    add_attribute(out->vertex_array, ATTRIBUTE_UV, 2, offsetof(vertex, uv));
    add_attribute(out->vertex_array, ATTRIBUTE_LIGHT_UV, 2, offsetof(vertex, light_uv));
}

static bool gather_calls(const sight *seen, const draw_step *steps, uint32_t *indices,
                         recording *out) {
    uint32_t used = 0;
    draw_call *call = NULL;
    for (size_t i = 0; i < seen->polygons.count; i++) {
        const sighted_polygon *polygon = &seen->polygons.items[steps[i].polygon];
        if (polygon->indices.count == 0) continue;
        if (!call || call->tests_depth != steps[i].tests_depth ||
            paint_compare(&call->paint, &polygon->paint)) {
            if (!array_push(&out->calls,
                            (draw_call){polygon->paint, steps[i].tests_depth, {used, 0}}))
                return false;
            call = &out->calls.items[out->calls.count - 1];
            out->tests_depth |= call->tests_depth;
        }
        memcpy(&indices[used], &seen->indices.items[polygon->indices.first],
               polygon->indices.count * sizeof *indices);
        used += polygon->indices.count;
        call->indices.count += polygon->indices.count;
    }
    return true;
}

pt_status canvas_record(canvas *target, const sight *seen, draw_order order, recording *out,
                        pt_error *err) {
    *out = (recording){0};
    draw_step *steps = order_polygons(seen, order);
    uint32_t *indices = calloc(seen->indices.count + 1, sizeof *indices);
    const bool has_memory = steps && indices && gather_calls(seen, steps, indices, out);
    if (has_memory) upload(seen, indices, out);
    free(indices);
    free(steps);
    if (!has_memory) return fail_no_memory(err);
    for (size_t i = 0; i < out->calls.count; i++)
        paint_prepare(&target->paints, &out->calls.items[i].paint);
    return gl_status(err);
}

void recording_free(recording *doomed) {
    if (doomed->vertex_array) {
        glDeleteVertexArrays(1, &doomed->vertex_array);
        glDeleteBuffers(2, doomed->buffers);
    }
    array_free(&doomed->calls);
}

// Worlds are sealed, so the colours need no clearing.
void canvas_play(const canvas *target, const recording *frame, depth_format format) {
    glBindFramebuffer(GL_FRAMEBUFFER,
                      frame->tests_depth ? target->with_depth[format] : target->without_depth);
    if (frame->tests_depth) glClear(GL_DEPTH_BUFFER_BIT);
    glBindVertexArray(frame->vertex_array);
    for (size_t i = 0; i < frame->calls.count; i++) {
        const draw_call *call = &frame->calls.items[i];
        paint_switch(&target->paints, i ? &call[-1].paint : NULL, &call->paint);
        (call->tests_depth ? glEnable : glDisable)(GL_DEPTH_TEST);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
        const void *offset = (const void *)(call->indices.first * sizeof(uint32_t));
        glDrawElements(GL_TRIANGLES, (GLsizei)call->indices.count, GL_UNSIGNED_INT, offset);
    }
    glFinish();
}

void canvas_read(const canvas *target, uint32_t *picture) {
    glReadPixels(0, 0, (GLsizei)target->size.width, (GLsizei)target->size.height, GL_BGRA,
                 GL_UNSIGNED_BYTE, picture);
}
