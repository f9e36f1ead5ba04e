// The surfaces that a picture passes through, and the passes that turn its light into colours.
#include "player/gl/parts.h"

#include <math.h>

static bool is_complete(void) {
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

// Leaves it bound, with a texture that has no storage yet.
static void begin_surface(rp_gl_surface *surface, GLenum kind, GLsizei width, GLsizei height) {
    *surface = (rp_gl_surface){.width = width, .height = height};
    glGenTextures(1, &surface->texture);
    rp_gl_bind(RP_UNIT_IMAGE, kind, surface->texture);
    glGenFramebuffers(1, &surface->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, surface->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, surface->texture, 0);
}

static bool make_surface(rp_gl_surface *surface, GLint format, GLsizei width, GLsizei height) {
    begin_surface(surface, GL_TEXTURE_2D, width, height);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    rp_gl_filter(GL_TEXTURE_2D, GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return is_complete();
}

static bool make_targets(rp_gl_targets *targets, GLsizei samples, GLsizei width, GLsizei height) {
    const GLenum kind = GL_TEXTURE_2D_MULTISAMPLE;
    begin_surface(&targets->scene, kind, width, height);
    glTexImage2DMultisample(kind, samples, GL_RGBA16F, width, height, GL_TRUE);
    glGenTextures(1, &targets->depth);
    glBindTexture(kind, targets->depth);
    glTexImage2DMultisample(kind, samples, GL_DEPTH_COMPONENT24, width, height, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, kind, targets->depth, 0);
    bool made = is_complete() && make_surface(&targets->final, GL_RGBA8, width, height);
    for (int i = 0; made && i < RP_BLOOM_LEVELS; i++) {
        GLsizei step = 4 << i;
        made = make_surface(&targets->bloom[i], GL_RGBA16F, (width + step - 1) / step,
                            (height + step - 1) / step);
    }
    return made;
}

// The scene is drawn with at most this many pixels and then stretched. The overlay stays sharp.
enum { LOW_PIXELS = 480 * 270 };

static bool make_low_targets(rp_gl_targets *targets, GLsizei width, GLsizei height) {
    float scale = fminf(sqrtf(LOW_PIXELS / ((float)width * (float)height)), 1);
    rp_gl_surface *scene = &targets->scene;
    if (!make_surface(&targets->final, GL_RGBA8, width, height) ||
        !make_surface(scene, GL_RGBA8, (GLsizei)ceilf((float)width * scale),
                      (GLsizei)ceilf((float)height * scale)))
        return false;
    glGenTextures(1, &targets->depth);
    glBindTexture(GL_TEXTURE_2D, targets->depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, scene->width, scene->height, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, targets->depth, 0);
    return is_complete();
}

rp_status rp_gl_size_targets(rp_renderer *renderer, uint32_t width, uint32_t height) {
    rp_gl_targets *targets = &renderer->targets;
    uint32_t limit = (uint32_t)renderer->largest_texture;
    if (!width || !height || width > limit || height > limit)
        return rp_error_set(
            &renderer->error, RP_INVALID_ARGUMENT,
            "cannot draw a picture of %u by %u pixels: each side must be from 1 to %u", width,
            height, limit);
    if (targets->final.width == (GLsizei)width && targets->final.height == (GLsizei)height)
        return RP_OK;
    rp_gl_release_targets(targets);
    if (renderer->low ? make_low_targets(targets, (GLsizei)width, (GLsizei)height)
                      : make_targets(targets, renderer->samples, (GLsizei)width, (GLsizei)height))
        return RP_OK;
    rp_gl_release_targets(targets);
    return rp_error_set(&renderer->error, RP_OUT_OF_MEMORY,
                        "cannot draw a picture of %u by %u pixels: the graphics driver has no room "
                        "for it",
                        width, height);
}

void rp_gl_draw_into(const rp_gl_surface *surface) {
    glBindFramebuffer(GL_FRAMEBUFFER, surface->framebuffer);
    glViewport(0, 0, surface->width, surface->height);
}

static void filter(rp_renderer *renderer, const rp_gl_surface *from, const rp_gl_surface *to,
                   uint32_t features) {
    rp_gl_bind(RP_UNIT_IMAGE, GL_TEXTURE_2D, from->texture);
    rp_gl_draw_into(to);
    rp_gl_cover(renderer, features);
}

static void stretch(const rp_gl_surface *from, const rp_gl_surface *to) {
    rp_gl_draw_into(to);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBlitFramebuffer(0, 0, from->width, from->height, 0, 0, to->width, to->height,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

void rp_gl_develop(rp_renderer *renderer) {
    const rp_gl_targets *targets = &renderer->targets;
    const rp_gl_surface *bloom = targets->bloom;
    if (renderer->low) {
        stretch(&targets->scene, &targets->final);
        return;
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    rp_gl_bind(RP_UNIT_SAMPLES, GL_TEXTURE_2D_MULTISAMPLE, targets->scene.texture);
    rp_gl_draw_into(&bloom[0]);
    rp_gl_cover(renderer, RP_GLSL_HIGHLIGHTS);
    for (int i = 1; i < RP_BLOOM_LEVELS; i++)
        filter(renderer, &bloom[i - 1], &bloom[i], RP_GLSL_BLUR);
    // The sharpest level gets the least weight, or its texels would show.
    glEnable(GL_BLEND);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (int i = RP_BLOOM_LEVELS - 1; i > 0; i--) {
        glBlendColor(0, 0, 0, i > 1 ? 0.55f : 0.85f);
        filter(renderer, &bloom[i], &bloom[i - 1], RP_GLSL_BLUR);
    }
    glDisable(GL_BLEND);
    filter(renderer, &bloom[0], &targets->final, RP_GLSL_DEVELOP);
}

static void release_surface(const rp_gl_surface *surface) {
    glDeleteFramebuffers(1, &surface->framebuffer);
    glDeleteTextures(1, &surface->texture);
}

void rp_gl_release_targets(rp_gl_targets *targets) {
    release_surface(&targets->scene);
    release_surface(&targets->final);
    for (int i = 0; i < RP_BLOOM_LEVELS; i++)
        release_surface(&targets->bloom[i]);
    glDeleteTextures(1, &targets->depth);
    *targets = (rp_gl_targets){0};
}
