#include "bench/peers/llvmpipe/draw_state.h"

#include "scenes/base/failure.h"

#include <stdio.h>

enum { SURFACE_UNIT, LIGHT_MAP_UNIT };

// The locations are those of vertex_attribute, and the bindings the units above.
static const char vertex_shader[] =
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec4 vertex_color;\n"
    "layout(location = 2) in vec2 vertex_uv;\n"
    "layout(location = 3) in vec2 vertex_light_uv;\n"
    "flat out vec4 color;\n"
    "out vec2 uv, light_uv;\n"
    "void main() {\n"
    "    gl_Position = position;\n"
    "    color = LIGHT_MAP ? vertex_color * (255.0 / 128.0) : vertex_color;\n"
    "    uv = vertex_uv;\n"
    "    light_uv = vertex_light_uv;\n"
    "}\n";

static const char fragment_shader[] =
    "layout(binding = 0) uniform sampler2D surface;\n"
    "layout(binding = 1) uniform sampler2D light_map;\n"
    "flat in vec4 color;\n"
    "in vec2 uv, light_uv;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec4 texel = texture(surface, uv);\n"
    "    if (HOLES && texel.a < 0.5) discard;\n"
    "    pixel = SKY ? texel : TEXTURED ? texel * color : color;\n"
    "    if (LIGHT_MAP) pixel *= texture(light_map, light_uv);\n"
    "}\n";

static void attach_shader(GLuint program, GLenum stage, const char *body, uint32_t features) {
    char header[160];
    snprintf(header, sizeof header,
             "#version 450\nconst bool TEXTURED = bool(%u), HOLES = bool(%u), LIGHT_MAP = bool(%u),"
             " SKY = bool(%u);\n",
             features & SHADER_TEXTURED, features & SHADER_HOLES, features & SHADER_LIGHT_MAP,
             features & SHADER_SKY);
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){header, body}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint create_program(uint32_t features) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader, features);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader, features);
    glLinkProgram(program); // A failure is reported when the program is used.
    return program;
}

// 8-bit channels with repeating or clamped edges keep llvmpipe on its fixed-point sampler.
static GLuint create_sampler(GLint wrap, GLint minify, GLint magnify) {
    GLuint sampler;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minify);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnify);
    return sampler;
}

static GLuint create_texture(const mip_chain *chain) {
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, (GLsizei)chain->level_count, GL_RGBA8,
                       (GLsizei)chain->levels[0].width, (GLsizei)chain->levels[0].height);
    for (uint32_t i = 0; i < chain->level_count; i++) {
        const pt_texture *level = &chain->levels[i];
        glTextureSubImage2D(texture, (GLint)i, 0, 0, (GLsizei)level->width, (GLsizei)level->height,
                            GL_BGRA, GL_UNSIGNED_BYTE, level->texels);
    }
    return texture;
}

pt_status gl_resources_init(gl_resources *out, const peer_job *job, const mip_chain *mips,
                            pt_error *err) {
    const bool bilinear = job->shading == PT_SHADING_BILINEAR;
    const GLint filter = bilinear ? GL_LINEAR : GL_NEAREST;
    *out = (gl_resources){
        .mips = mips,
        .textures = calloc((size_t)job->source->desc.texture_count + 1, sizeof(GLuint)),
        .surface_sampler = create_sampler(
            GL_REPEAT, bilinear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST, filter),
        .sky_sampler = create_sampler(GL_CLAMP_TO_EDGE, filter, filter),
    };
    glBindSampler(LIGHT_MAP_UNIT, create_sampler(GL_REPEAT, GL_LINEAR, GL_LINEAR));
    return out->textures ? PT_OK : fail_no_memory(err);
}

void gl_resources_free(gl_resources *freed) { free(freed->textures); }

static bool reads_surface(const draw_state *with) {
    return with->features & (SHADER_TEXTURED | SHADER_HOLES);
}

static void need_texture(gl_resources *resources, uint32_t texture) {
    if (!resources->textures[texture])
        resources->textures[texture] = create_texture(&resources->mips[texture]);
}

void draw_state_prepare(gl_resources *resources, const draw_state *wanted) {
    GLuint *program = &resources->programs[wanted->features];
    if (!*program) *program = create_program(wanted->features);
    if (reads_surface(wanted)) need_texture(resources, wanted->texture);
    if (wanted->features & SHADER_LIGHT_MAP) need_texture(resources, wanted->light_texture);
}

void draw_state_bind(const gl_resources *resources, const draw_state *current,
                     const draw_state *wanted) {
    const bool new_program = !current || current->features != wanted->features;
    if (new_program) {
        glUseProgram(resources->programs[wanted->features]);
        glBindSampler(SURFACE_UNIT, wanted->features & SHADER_SKY ? resources->sky_sampler
                                                                  : resources->surface_sampler);
    }
    if (reads_surface(wanted) && (new_program || current->texture != wanted->texture))
        glBindTextureUnit(SURFACE_UNIT, resources->textures[wanted->texture]);
    if (wanted->features & SHADER_LIGHT_MAP &&
        (new_program || current->light_texture != wanted->light_texture))
        glBindTextureUnit(LIGHT_MAP_UNIT, resources->textures[wanted->light_texture]);
}
