// OpenGL's copies of geometries and images, by content number. One that goes unused is deleted.
// Textures hold premultiplied alpha, so that filtering draws no fringe around what is transparent.
#include "player/gl/parts.h"

#include <math.h>
#include <string.h>

enum { KEPT_FRAMES = 120, SWEEP_FRAMES = 30 };

// A copy that is all zero but for its number is new. Null on failure.
static rp_gl_copy *find_copy(rp_renderer *renderer, rp_gl_copies *copies,
                             rp_content_number number) {
    rp_map_entry *place = rp_map_find(&copies->places, number);
    if (!place) {
        if (!rp_buffer_reserve(&renderer->allocator, &copies->list, sizeof(rp_gl_copy)) ||
            !rp_map_reserve(&renderer->allocator, &copies->places, 1)) {
            rp_gl_out_of_memory(renderer);
            return NULL;
        }
        place = rp_map_insert(&renderer->allocator, &copies->places, number);
        place->number = copies->list.size / sizeof(rp_gl_copy);
        rp_gl_copy fresh = {.number = number};
        rp_buffer_append(&renderer->allocator, &copies->list, &fresh, sizeof fresh);
    }
    rp_gl_copy *copy = (rp_gl_copy *)(void *)copies->list.bytes + place->number;
    copy->last_frame = renderer->frame;
    return copy;
}

static void upload_geometry(rp_gl_copy *copy, const rp_geometry *geometry) {
    glGenVertexArrays(1, &copy->layout);
    glGenBuffers(2, copy->buffers);
    glBindVertexArray(copy->layout);
    glBindBuffer(GL_ARRAY_BUFFER, copy->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(geometry->vertex_count * sizeof(rp_vertex)),
                 geometry->vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(geometry->index_count * sizeof(uint32_t)),
                 geometry->indices, GL_STATIC_DRAW);
    rp_gl_point_at_vertices();
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        rp_vec2 uv = geometry->vertices[i].uv;
        copy->repeats |= uv.x < 0 || uv.x > 1 || uv.y < 0 || uv.y > 1;
        rp_vec4 frame = geometry->vertices[i].frame;
        copy->framed |= frame.z > 0 && frame.z * frame.w < 1;
    }
}

rp_gl_copy rp_gl_geometry(rp_renderer *renderer, const rp_geometry *geometry) {
    rp_gl_copy *copy = find_copy(renderer, &renderer->geometries, geometry->number);
    if (copy && !copy->layout)
        upload_geometry(copy, geometry);
    return copy ? *copy : (rp_gl_copy){0};
}

static uint8_t premultiplied(uint8_t channel, uint8_t alpha) {
    if (alpha == 0 || alpha == 255)
        return alpha ? channel : 0;
    float value = (float)channel / 255;
    value = value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
    value *= (float)alpha / 255;
    value = value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(value * 255);
}

static void upload_pixels(rp_renderer *renderer, rp_gl_copy *copy, const rp_image *image,
                          const uint8_t *pixels) {
    glGenTextures(1, &copy->texture);
    rp_gl_bind(RP_UNIT_IMAGE, GL_TEXTURE_2D, copy->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)image->width, (GLsizei)image->height,
                 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    // Smaller levels would wear away the thin strokes of glyphs.
    if (image->distance_field) {
        rp_gl_filter(GL_TEXTURE_2D, GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
        return;
    }
    glGenerateMipmap(GL_TEXTURE_2D);
    rp_gl_filter(GL_TEXTURE_2D, renderer->low ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR,
                 image->crisp ? GL_NEAREST : GL_LINEAR, GL_REPEAT);
    if (renderer->anisotropic && !image->crisp)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
}

static void upload_image(rp_renderer *renderer, rp_gl_copy *copy, const rp_image *image) {
    size_t size_bytes = (size_t)image->width * image->height * 4;
    for (size_t i = 3; i < size_bytes && !copy->transparent; i += 4)
        copy->transparent = image->pixels[i] != 255;
    if (!copy->transparent || image->distance_field) {
        upload_pixels(renderer, copy, image, image->pixels);
        return;
    }
    uint8_t *pixels = rp_allocate(&renderer->allocator, size_bytes);
    if (!pixels) {
        rp_gl_out_of_memory(renderer);
        return;
    }
    for (size_t i = 0; i < size_bytes; i++)
        pixels[i] =
            i % 4 == 3 ? image->pixels[i] : premultiplied(image->pixels[i], image->pixels[i | 3]);
    upload_pixels(renderer, copy, image, pixels);
    rp_release(&renderer->allocator, pixels, size_bytes);
}

// The driver cannot hold such an image, so it gets one with only some of the rows and columns.
static void upload_thinned(rp_renderer *renderer, rp_gl_copy *copy, const rp_image *image) {
    uint32_t limit = (uint32_t)renderer->largest_texture;
    rp_image thinned = *image;
    thinned.width = image->width < limit ? image->width : limit;
    thinned.height = image->height < limit ? image->height : limit;
    size_t size_bytes = (size_t)thinned.width * thinned.height * 4;
    uint8_t *pixels = rp_allocate(&renderer->allocator, size_bytes);
    if (!pixels) {
        rp_gl_out_of_memory(renderer);
        return;
    }
    for (size_t y = 0; y < thinned.height; y++) {
        const uint8_t *row = image->pixels + y * image->height / thinned.height * image->width * 4;
        for (size_t x = 0; x < thinned.width; x++)
            memcpy(pixels + (y * thinned.width + x) * 4, row + x * image->width / thinned.width * 4,
                   4);
    }
    thinned.pixels = pixels;
    upload_image(renderer, copy, &thinned);
    rp_release(&renderer->allocator, pixels, size_bytes);
}

rp_gl_copy rp_gl_image(rp_renderer *renderer, const rp_image *image) {
    rp_gl_copy *copy = find_copy(renderer, &renderer->images, image->number);
    uint32_t limit = (uint32_t)renderer->largest_texture;
    if (copy && !copy->texture) {
        if (image->width > limit || image->height > limit)
            upload_thinned(renderer, copy, image);
        else
            upload_image(renderer, copy, image);
    }
    return copy ? *copy : (rp_gl_copy){0};
}

static void delete_unused_since(rp_renderer *renderer, rp_gl_copies *copies, uint64_t frame) {
    rp_gl_copy *list = (void *)copies->list.bytes;
    size_t kept = 0;
    rp_map_clear(&copies->places);
    for (size_t i = 0; i < copies->list.size / sizeof *list; i++) {
        if (list[i].last_frame < frame) {
            glDeleteVertexArrays(1, &list[i].layout);
            glDeleteBuffers(2, list[i].buffers);
            glDeleteTextures(1, &list[i].texture);
            continue;
        }
        // The map held more than this before, so it has room.
        rp_map_insert(&renderer->allocator, &copies->places, list[i].number)->number = kept;
        list[kept++] = list[i];
    }
    copies->list.size = kept * sizeof *list;
}

void rp_gl_evict_copies(rp_renderer *renderer) {
    if (renderer->frame < KEPT_FRAMES || renderer->frame % SWEEP_FRAMES)
        return;
    delete_unused_since(renderer, &renderer->geometries, renderer->frame - KEPT_FRAMES);
    delete_unused_since(renderer, &renderer->images, renderer->frame - KEPT_FRAMES);
}

static void release(rp_renderer *renderer, rp_gl_copies *copies) {
    delete_unused_since(renderer, copies, UINT64_MAX);
    rp_buffer_release(&renderer->allocator, &copies->list);
    rp_map_release(&renderer->allocator, &copies->places);
}

void rp_gl_release_copies(rp_renderer *renderer) {
    release(renderer, &renderer->geometries);
    release(renderer, &renderer->images);
}
