#include "bench/peers/llvmpipe/framebuffer.h"

#include "bench/peers/llvmpipe/shared_vertices.h"
#include "scenes/base/failure.h"

#include <string.h>

static GLuint create_frame_buffer(GLuint color) {
    GLuint frame_buffer;
    glCreateFramebuffers(1, &frame_buffer);
    glNamedFramebufferTexture(frame_buffer, GL_COLOR_ATTACHMENT0, color, 0);
    return frame_buffer;
}

pt_status framebuffer_init(framebuffer *out, const peer_job *job, const mip_chain *mips,
                           pt_error *err) {
    static const GLenum depth_formats[DEPTH_FORMATS] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT24,
                                                        GL_DEPTH_COMPONENT16};
    const GLsizei width = (GLsizei)job->size.width, height = (GLsizei)job->size.height;
    *out = (framebuffer){.size = job->size};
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
    const pt_status status = gl_resources_init(&out->resources, job, mips, err);
    return status == PT_OK ? gl_status(err) : status;
}

void framebuffer_free(framebuffer *freed) { gl_resources_free(&freed->resources); }

static void add_attribute(GLuint array, vertex_attribute attribute, GLint size, size_t offset) {
    const bool bytes = size == GL_BGRA;
    glEnableVertexArrayAttrib(array, attribute);
    glVertexArrayAttribFormat(array, attribute, size, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes,
                              (GLuint)offset);
    glVertexArrayAttribBinding(array, attribute, 0);
}

static bool upload(const visible_set *visible, uint32_t *indices, recording *out) {
    vertex *shared = calloc(visible->indices.count + 1, sizeof *shared);
    if (!shared) return false;
    const uint32_t count =
        share_vertices(visible->vertices.items, indices, visible->indices.count, shared);
    glCreateBuffers(2, out->buffers);
    glNamedBufferData(out->buffers[0], (GLsizeiptr)(count * sizeof *shared), shared,
                      GL_STATIC_DRAW);
    free(shared);
    glNamedBufferData(out->buffers[1], (GLsizeiptr)(visible->indices.count * sizeof *indices),
                      indices, GL_STATIC_DRAW);
    glCreateVertexArrays(1, &out->vertex_array);
    glVertexArrayVertexBuffer(out->vertex_array, 0, out->buffers[0], 0, sizeof(vertex));
    glVertexArrayElementBuffer(out->vertex_array, out->buffers[1]);
    add_attribute(out->vertex_array, ATTRIBUTE_POSITION, 4, offsetof(vertex, position));
    add_attribute(out->vertex_array, ATTRIBUTE_COLOR, GL_BGRA, offsetof(vertex, color));
    add_attribute(out->vertex_array, ATTRIBUTE_UV, 2, offsetof(vertex, uv));
    add_attribute(out->vertex_array, ATTRIBUTE_LIGHT_UV, 2, offsetof(vertex, light_uv));
    return true;
}

static bool gather_calls(const visible_set *visible, const draw_step *steps, uint32_t *indices,
                         recording *out) {
    uint32_t used = 0;
    draw_call *call = NULL;
    for (size_t i = 0; i < visible->polygons.count; i++) {
        const visible_polygon *polygon = &visible->polygons.items[steps[i].polygon];
        if (polygon->indices.count == 0) continue;
        if (!call || call->tests_depth != steps[i].tests_depth ||
            draw_state_compare(&call->state, &polygon->state)) {
            if (!array_push(&out->calls,
                            (draw_call){polygon->state, steps[i].tests_depth, {used, 0}}))
                return false;
            call = &out->calls.items[out->calls.count - 1];
            out->tests_depth |= call->tests_depth;
        }
        memcpy(&indices[used], &visible->indices.items[polygon->indices.first],
               polygon->indices.count * sizeof *indices);
        used += polygon->indices.count;
        call->indices.count += polygon->indices.count;
    }
    return true;
}

pt_status framebuffer_record(framebuffer *target, const visible_set *visible, draw_order order,
                             recording *out, pt_error *err) {
    *out = (recording){0};
    draw_step *steps = order_polygons(visible, order);
    uint32_t *indices = calloc(visible->indices.count + 1, sizeof *indices);
    const bool has_memory = steps && indices && gather_calls(visible, steps, indices, out) &&
                            upload(visible, indices, out);
    free(indices);
    free(steps);
    if (!has_memory) return fail_no_memory(err);
    for (size_t i = 0; i < out->calls.count; i++)
        draw_state_prepare(&target->resources, &out->calls.items[i].state);
    return gl_status(err);
}

void recording_free(recording *freed) {
    if (freed->vertex_array) {
        glDeleteVertexArrays(1, &freed->vertex_array);
        glDeleteBuffers(2, freed->buffers);
    }
    array_free(&freed->calls);
}

// Worlds are sealed, so the colours need no clearing.
void framebuffer_draw(const framebuffer *target, const recording *frame, depth_format format) {
    glBindFramebuffer(GL_FRAMEBUFFER,
                      frame->tests_depth ? target->with_depth[format] : target->without_depth);
    if (frame->tests_depth) glClear(GL_DEPTH_BUFFER_BIT);
    glBindVertexArray(frame->vertex_array);
    for (size_t i = 0; i < frame->calls.count; i++) {
        const draw_call *call = &frame->calls.items[i];
        draw_state_bind(&target->resources, i ? &call[-1].state : NULL, &call->state);
        (call->tests_depth ? glEnable : glDisable)(GL_DEPTH_TEST);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
        const void *offset = (const void *)(call->indices.first * sizeof(uint32_t));
        glDrawElements(GL_TRIANGLES, (GLsizei)call->indices.count, GL_UNSIGNED_INT, offset);
    }
    glFinish();
}

void framebuffer_read(const framebuffer *target, uint32_t *picture) {
    glReadPixels(0, 0, (GLsizei)target->size.width, (GLsizei)target->size.height, GL_BGRA,
                 GL_UNSIGNED_BYTE, picture);
}
