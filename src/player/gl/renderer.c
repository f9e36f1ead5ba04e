// The order of a picture's passes: shadows, what is opaque, the background, what is blended, the
// tone curve and the overlay.
#include "player/gl/parts.h"

#include <string.h>

static const rp_allocator heap = {0};

static bool is_software(void) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr((const char *)glGetString(GL_RENDERER), names[i]))
            return true;
    return false;
}

static void ask_driver(rp_renderer *renderer, rp_quality quality) {
    renderer->low = quality == RP_QUALITY_AUTO ? is_software() : quality == RP_QUALITY_LOW;
    GLint color = 1, depth = 1;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &color);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depth);
    renderer->samples = color >= 4 && depth >= 4 ? 4 : 1;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &renderer->largest_texture);
    // Mesa's software rasteriser offers it too, at many times the cost.
    renderer->anisotropic = epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic") &&
                            !renderer->low && !is_software();
}

rp_renderer *rp_renderer_create(rp_quality quality, rp_error *error) {
    int version = epoxy_gl_version();
    if (version < 33 || !epoxy_is_desktop_gl()) {
        rp_error_set(error, RP_IO_ERROR,
                     "cannot draw: OpenGL 3.3 is needed, and the graphics driver offers %s",
                     version ? (const char *)glGetString(GL_VERSION) : "none");
        return NULL;
    }
    rp_renderer *renderer = rp_allocate(&heap, sizeof *renderer);
    if (!renderer) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "cannot draw: out of memory");
        return NULL;
    }
    ask_driver(renderer, quality);
    glGenBuffers(1, &renderer->instance_buffer);
    glGenBuffers(1, &renderer->joint_buffer);
    glGenBuffers(1, &renderer->scene_buffer);
    glGenTextures(1, &renderer->joint_texture);
    glGenTextures(1, &renderer->cell_texture);
    glGenVertexArrays(1, &renderer->empty_layout);
    glGenFramebuffers(1, &renderer->shadow_framebuffer);
    glGenFramebuffers(1, &renderer->stamp_framebuffer);
    return renderer;
}

void rp_renderer_destroy(rp_renderer *renderer) {
    if (!renderer)
        return;
    rp_gl_release_programs(renderer);
    rp_gl_release_copies(renderer);
    rp_gl_release_targets(&renderer->targets);
    glDeleteBuffers(
        3, (GLuint[]){renderer->instance_buffer, renderer->joint_buffer, renderer->scene_buffer});
    glDeleteTextures(4, (GLuint[]){renderer->joint_texture, renderer->cell_texture,
                                   renderer->shadow_maps.texture, renderer->stamp_images.texture});
    glDeleteVertexArrays(1, &renderer->empty_layout);
    glDeleteFramebuffers(2, (GLuint[]){renderer->shadow_framebuffer, renderer->stamp_framebuffer});
    rp_buffer_release(&renderer->allocator, &renderer->draws);
    rp_release(&heap, renderer, sizeof *renderer);
}

static uint32_t draw_scene(rp_renderer *renderer, const rp_picture *picture) {
    rp_frustum camera = rp_frustum_of_picture(picture);
    rp_gl_pass pass = {RP_PASS_OPAQUE, rp_frustum_matrix(&camera),
                       rp_gl_upload_scene(renderer, picture)};
    rp_gl_draw_into(&renderer->targets.scene);
    glClearColor(picture->background.x, picture->background.y, picture->background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    uint32_t calls = rp_gl_draw_batches(renderer, picture, &pass);
    if (pass.features & RP_GLSL_FOG || renderer->low)
        rp_gl_cover(renderer, RP_GLSL_BACKGROUND | (pass.features & RP_GLSL_FOG));
    pass.kind = RP_PASS_BLENDED;
    return calls + rp_gl_draw_batches(renderer, picture, &pass);
}

static uint32_t draw_overlay(rp_renderer *renderer, const rp_picture *picture) {
    rp_vec3 scale = {2 / (float)picture->width, -2 / (float)picture->height, 0};
    rp_gl_pass pass = {.kind = RP_PASS_OVERLAY,
                       .to_clip = rp_matrix_of_affine(rp_box_at((rp_vec3){-1, 1, 0}, scale))};
    return rp_gl_draw_batches(renderer, picture, &pass);
}

static void check_driver(rp_renderer *renderer) {
    GLenum code = glGetError();
    if (!code || renderer->error.status)
        return;
    if (code == GL_OUT_OF_MEMORY)
        rp_gl_out_of_memory(renderer);
    else
        rp_error_set(&renderer->error, RP_IO_ERROR,
                     "cannot draw: the graphics driver reports OpenGL error 0x%04x", code);
}

rp_status rp_renderer_draw(rp_renderer *renderer, const rp_picture *picture, rp_draw_counts *counts,
                           rp_error *error) {
    rp_draw_counts calls = {0};
    renderer->error.status = RP_OK;
    renderer->frame++;
    if (rp_gl_size_targets(renderer, picture->width, picture->height) == RP_OK &&
        rp_gl_upload_batches(renderer, picture)) {
        glDepthFunc(GL_LEQUAL);
        rp_gl_describe_scene(renderer, picture);
        rp_gl_gather_stamp_images(renderer, picture);
        calls.shadow = rp_gl_draw_shadows(renderer, picture);
        calls.scene = draw_scene(renderer, picture);
        rp_gl_develop(renderer);
        calls.overlay = draw_overlay(renderer, picture);
    }
    rp_gl_evict_copies(renderer);
    check_driver(renderer);
    if (counts)
        *counts = calls;
    if (error && renderer->error.status)
        *error = renderer->error;
    return renderer->error.status;
}

void rp_renderer_show(rp_renderer *renderer, uint32_t width, uint32_t height) {
    const rp_gl_surface *last = &renderer->targets.final;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!last->framebuffer)
        return;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, last->framebuffer);
    glBlitFramebuffer(0, 0, last->width, last->height, 0, 0, (GLint)width, (GLint)height,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

void rp_renderer_read(rp_renderer *renderer, uint8_t *pixels) {
    const rp_gl_surface *last = &renderer->targets.final;
    if (!last->framebuffer)
        return;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, last->framebuffer);
    glReadPixels(0, 0, last->width, last->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    size_t row_bytes = (size_t)last->width * 4;
    uint8_t *top = pixels, *bottom = pixels + (size_t)(last->height - 1) * row_bytes;
    for (; top < bottom; top += row_bytes, bottom -= row_bytes)
        for (size_t i = 0; i < row_bytes; i++) {
            uint8_t byte = top[i];
            top[i] = bottom[i];
            bottom[i] = byte;
        }
}
