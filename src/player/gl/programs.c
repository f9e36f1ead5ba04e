// Compiles the shaders, once for each set of features, so that a pixel pays only for what it uses.
#include "player/gl/parts.h"

extern const char rp_glsl_scene[], rp_glsl_batch_vertex[], rp_glsl_batch_fragment[],
    rp_glsl_lighting[], rp_glsl_volumes[], rp_glsl_cover_vertex[], rp_glsl_cover_fragment[];

// In the order of their bits.
static const char *const feature_names[] = {"TEXTURED",   "DISTANCE_FIELD",
                                            "CUT_OUT",    "CULL_BY_INSTANCE",
                                            "SKINNED",    "LIT",
                                            "SHADOWS",    "STAMPS",
                                            "FOG",        "DEPTH_ONLY",
                                            "OVERLAY",    "ATLAS",
                                            "COPY",       "BACKGROUND",
                                            "HIGHLIGHTS", "BLUR",
                                            "DEVELOP"};

static const char *const sampler_names[RP_UNIT_COUNT] = {
    [RP_UNIT_IMAGE] = "image",         [RP_UNIT_SAMPLES] = "samples",
    [RP_UNIT_JOINTS] = "joints",       [RP_UNIT_CELLS] = "cells",
    [RP_UNIT_SHADOWS] = "shadow_maps", [RP_UNIT_STAMPS] = "stamp_images"};

static bool write_prelude(rp_renderer *renderer, uint32_t features, rp_buffer *text) {
    bool written = rp_buffer_print(&renderer->allocator, text,
                                   "#version 330 core\n#define LOW %d\n"
                                   "const int SAMPLES = %d, MAX_LAMPS = %d, MAX_SHADOW_VIEWS = %d,"
                                   " MAX_STAMPS = %d, MAX_FOGS = %d, FIELD_REACH = %d;\n",
                                   renderer->low, renderer->samples, RP_MAX_LIGHTS,
                                   RP_MAX_SHADOW_VIEWS, RP_MAX_DECALS, RP_MAX_FOGS, RP_FIELD_REACH);
    for (size_t i = 0; written && i < sizeof feature_names / sizeof *feature_names; i++)
        written = rp_buffer_print(&renderer->allocator, text, "#define %s %u\n", feature_names[i],
                                  features >> i & 1);
    return written || rp_gl_out_of_memory(renderer);
}

static bool refused(rp_renderer *renderer, const char *log) {
    rp_error_set(&renderer->error, RP_IO_ERROR,
                 "cannot draw: the graphics driver refuses a shader: %s", log);
    return false;
}

static bool attach(rp_renderer *renderer, GLuint program, GLenum stage, const char *const *texts,
                   GLsizei count) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[800] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || refused(renderer, log);
}

static bool link_program(rp_renderer *renderer, GLuint program) {
    glLinkProgram(program);
    GLint linked = 0;
    char log[800] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || refused(renderer, log);
}

static bool compile(rp_renderer *renderer, GLuint program, uint32_t features) {
    bool covers = features >= RP_GLSL_COPY;
    rp_buffer prelude = {0};
    bool done = write_prelude(renderer, features, &prelude);
    const char *vertex[] = {prelude.bytes, covers ? rp_glsl_cover_vertex : rp_glsl_batch_vertex};
    const char *fragment[] = {prelude.bytes, rp_glsl_scene, rp_glsl_lighting, rp_glsl_volumes,
                              covers ? rp_glsl_cover_fragment : rp_glsl_batch_fragment};
    done = done && attach(renderer, program, GL_VERTEX_SHADER, vertex, 2) &&
           attach(renderer, program, GL_FRAGMENT_SHADER, fragment, 5) &&
           link_program(renderer, program);
    rp_buffer_release(&renderer->allocator, &prelude);
    return done;
}

static const rp_gl_program *add_program(rp_renderer *renderer, uint32_t features) {
    GLuint name = glCreateProgram();
    rp_gl_program *program = NULL;
    if (compile(renderer, name, features)) {
        program = rp_buffer_push(&renderer->allocator, &renderer->programs, sizeof *program);
        if (!program)
            rp_gl_out_of_memory(renderer);
    }
    if (!program) {
        glDeleteProgram(name);
        return NULL;
    }
    *program = (rp_gl_program){features, name, glGetUniformLocation(name, "to_clip"),
                               glGetUniformLocation(name, "batch")};
    glUseProgram(name);
    for (GLint unit = 0; unit < RP_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(name, sampler_names[unit]), unit);
    return program;
}

const rp_gl_program *rp_gl_use_program(rp_renderer *renderer, uint32_t features) {
    const rp_gl_program *programs = (const void *)renderer->programs.bytes;
    for (size_t i = 0; i < renderer->programs.size / sizeof *programs; i++)
        if (programs[i].features == features) {
            glUseProgram(programs[i].name);
            return &programs[i];
        }
    return renderer->error.status ? NULL : add_program(renderer, features);
}

void rp_gl_cover(rp_renderer *renderer, uint32_t features) {
    if (!rp_gl_use_program(renderer, features))
        return;
    glDisable(GL_CULL_FACE);
    glBindVertexArray(renderer->empty_layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void rp_gl_release_programs(rp_renderer *renderer) {
    const rp_gl_program *programs = (const void *)renderer->programs.bytes;
    glUseProgram(0);
    for (size_t i = 0; i < renderer->programs.size / sizeof *programs; i++)
        glDeleteProgram(programs[i].name);
    rp_buffer_release(&renderer->allocator, &renderer->programs);
}
