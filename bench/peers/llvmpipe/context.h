// OpenGL contexts on llvmpipe, through EGL on Mesa's software device.
#pragma once

#include <portaltile.h>

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

typedef struct gl_context {
    EGLDisplay display; // NULL while closed.
    EGLContext handle;
} gl_context;

// Leaves the context current. Close it even if this fails.
pt_status gl_context_open(gl_context *context, const pt_topology *topology, pt_error *err);
pt_status gl_context_enter(const gl_context *context, pt_error *err);
void gl_context_close(gl_context *context); // Frees everything made in it. Accepts a zeroed one.

// Turns OpenGL's pending error, if there is one, into a status.
pt_status gl_status(pt_error *err);

// The threads that really rasterize. Ask after a frame has been drawn.
uint32_t gl_thread_count(void);
