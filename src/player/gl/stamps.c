// Keeps the stamps' images as layers of one texture, so that any batch can take all of them at
// once.
#include "player/gl/parts.h"

#include <string.h>

enum { LEVELS = 10, SIZE = 1 << (LEVELS - 1) };

static int find_layer(const rp_content_number *numbers, int count, rp_content_number number) {
    for (int i = 0; i < count; i++)
        if (numbers[i] == number)
            return i;
    return -1;
}

static void reserve_layers(rp_renderer *renderer, int count) {
    rp_gl_layers *layers = &renderer->stamp_images;
    if (!layers->texture)
        glGenTextures(1, &layers->texture);
    rp_gl_bind(RP_UNIT_STAMPS, GL_TEXTURE_2D_ARRAY, layers->texture);
    if (layers->count >= count)
        return;
    while (layers->count < count)
        layers->count = layers->count ? layers->count * 2 : 1;
    for (GLint level = 0; level < LEVELS; level++)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_SRGB8_ALPHA8, SIZE >> level, SIZE >> level,
                     layers->count, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    rp_gl_filter(GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    memset(renderer->stamp_layers, 0, sizeof renderer->stamp_layers);
}

static void fill_layer(rp_renderer *renderer, int layer, const rp_image *image) {
    rp_gl_bind(RP_UNIT_IMAGE, GL_TEXTURE_2D, rp_gl_image(renderer, image).texture);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->stamp_framebuffer);
    glDisable(GL_BLEND);
    glEnable(GL_FRAMEBUFFER_SRGB);
    for (GLint level = 0; level < LEVELS; level++) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                  renderer->stamp_images.texture, level, layer);
        glViewport(0, 0, SIZE >> level, SIZE >> level);
        rp_gl_cover(renderer, RP_GLSL_COPY);
    }
    glDisable(GL_FRAMEBUFFER_SRGB);
    renderer->stamp_layers[layer] = renderer->error.status ? 0 : image->number;
}

void rp_gl_gather_stamp_images(rp_renderer *renderer, const rp_picture *picture) {
    rp_content_number wanted[RP_MAX_DECALS];
    int count = 0;
    for (uint32_t i = 0; i < picture->stamp_count; i++) {
        const rp_image *image = picture->stamps[i].image;
        if (image && find_layer(wanted, count, image->number) < 0)
            wanted[count++] = image->number;
    }
    if (!count)
        return;
    reserve_layers(renderer, count);
    for (uint32_t i = 0; i < picture->stamp_count; i++) {
        const rp_image *image = picture->stamps[i].image;
        if (!image)
            continue;
        int layer = find_layer(renderer->stamp_layers, renderer->stamp_images.count, image->number);
        if (layer < 0) {
            for (layer = 0; find_layer(wanted, count, renderer->stamp_layers[layer]) >= 0;)
                layer++;
            fill_layer(renderer, layer, image);
        }
        renderer->scene.stamps[i].detail.w = (float)layer;
    }
}
