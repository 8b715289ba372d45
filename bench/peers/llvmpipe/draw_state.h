// Shaders, textures and samplers, made when a draw state first needs them.
#pragma once

#include "bench/peers/llvmpipe/context.h"
#include "bench/peers/llvmpipe/visible_set.h"

typedef enum vertex_attribute {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV,
    ATTRIBUTE_LIGHT_UV,
} vertex_attribute;

typedef struct gl_resources {
    const mip_chain *mips;
    GLuint *textures; // One for each of the scene's; 0 until it is needed.
    GLuint programs[SHADER_COMBINATIONS];
    GLuint surface_sampler, sky_sampler;
} gl_resources;

// The context owns what is made in it. Free *out even if this fails.
pt_status gl_resources_init(gl_resources *out, const peer_job *job, const mip_chain *mips,
                            pt_error *err);
void gl_resources_free(gl_resources *freed);

void draw_state_prepare(gl_resources *resources, const draw_state *wanted);
// Changes only what differs from `current`, which is NULL at the start of a frame.
void draw_state_bind(const gl_resources *resources, const draw_state *current,
                     const draw_state *wanted);
