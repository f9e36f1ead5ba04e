// Decoding images with stb_image, and the two that need no file.
#include "player/picture/images.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 8192, PIXEL_ART_COLORS = 64, CHECKER_SIDE = 4, DISC_SIDE = 64 };

void rp_images_create(rp_composer *composer) {
    uint8_t(*checker)[4] =
        rp_composer_allocate(composer, sizeof *checker * CHECKER_SIDE * CHECKER_SIDE);
    uint8_t(*disc)[4] = rp_composer_allocate(composer, sizeof *disc * DISC_SIDE * DISC_SIDE);
    for (int i = 0; checker && i < CHECKER_SIDE * CHECKER_SIDE; i++) {
        uint8_t level = (i + i / CHECKER_SIDE) % 2 ? 60 : 255;
        memcpy(checker[i], (uint8_t[]){level, 0, level, 255}, 4);
    }
    for (int i = 0; disc && i < DISC_SIDE * DISC_SIDE; i++) {
        int column = i % DISC_SIDE, row = i / DISC_SIDE;
        rp_vec2 place = {(float)(2 * column + 1) / DISC_SIDE - 1,
                         (float)(2 * row + 1) / DISC_SIDE - 1};
        float inside = rp_within((1 - rp_vec2_length(place)) / 0.7f, 0, 1);
        uint8_t alpha = (uint8_t)(255 * inside * inside * (3 - 2 * inside));
        memcpy(disc[i], (uint8_t[]){255, 255, 255, alpha}, 4);
    }
    composer->checker = (rp_image){rp_new_content_number(), CHECKER_SIDE, CHECKER_SIDE,
                                   (uint8_t *)checker, .crisp = true};
    composer->disc =
        (rp_image){rp_new_content_number(), DISC_SIDE, DISC_SIDE, .pixels = (uint8_t *)disc};
}

// Few colours, and nothing half transparent.
static bool is_pixel_art(const uint8_t *pixels, size_t count) {
    uint32_t colors[PIXEL_ART_COLORS], color, previous = 0;
    size_t known = 0;
    for (size_t i = 0; i < count; i++, pixels += 4) {
        memcpy(&color, pixels, 4);
        if (!pixels[3] || color == previous)
            continue;
        size_t place = 0;
        while (place < known && colors[place] != color)
            place++;
        if (pixels[3] < 255 || place == PIXEL_ART_COLORS)
            return false;
        colors[place] = previous = color;
        known += place == known;
    }
    return true;
}

rp_image *rp_image_decode(rp_composer *composer, const char *name, const void *bytes,
                          size_t size_bytes, rp_error *error) {
    int width, height, size = size_bytes < INT_MAX ? (int)size_bytes : 0;
    if (!stbi_info_from_memory(bytes, size, &width, &height, NULL))
        return rp_decoding_fail(error, "%s: it is not a PNG, JPEG, BMP, TGA or GIF image", name);
    if (width > LONGEST_SIDE || height > LONGEST_SIDE || height < -LONGEST_SIDE)
        return rp_decoding_fail(error, "%s: it is %d by %d pixels, and a side may have at most %d",
                                name, width, height, LONGEST_SIDE);
    uint8_t *pixels = stbi_load_from_memory(bytes, size, &width, &height, &(int){0}, 4);
    if (!pixels || width < 1 || height < 1) {
        stbi_image_free(pixels);
        return rp_decoding_fail(error, "%s: the image is damaged or cut short", name);
    }
    rp_image *image = rp_composer_allocate(composer, sizeof *image);
    if (image)
        *image = (rp_image){rp_new_content_number(), (uint32_t)width, (uint32_t)height, pixels,
                            .crisp = is_pixel_art(pixels, (size_t)width * (size_t)height)};
    else
        stbi_image_free(pixels);
    return image;
}

void rp_image_destroy(void *image) {
    if (image)
        stbi_image_free((void *)((rp_image *)image)->pixels);
    free(image);
}

static void *decode(rp_pass *pass, rp_decoded *file, const rp_asset_view *view, rp_error *error) {
    return rp_image_decode(pass->composer, file->path, view->bytes, view->size_bytes, error);
}

const rp_decoder rp_image_decoder = {1, decode, rp_image_destroy, false};

const rp_image *rp_image_in(const rp_pass *pass, const rp_decoded *file) {
    return file->broken ? &pass->composer->checker : file->content;
}

bool rp_image_at(rp_pass *pass, const char *path, const rp_image **image) {
    bool named = path && *path;
    *image = named ? rp_image_in(pass, rp_decoded_at(pass, &rp_image_decoder, path)) : NULL;
    return *image || !named;
}

bool rp_image_of(rp_pass *pass, rp_asset asset, const rp_image **image) {
    *image =
        asset.path.hash ? rp_image_in(pass, rp_decoded_of(pass, &rp_image_decoder, asset)) : NULL;
    return *image || !asset.path.hash;
}

// The margin keeps a frame's neighbours from bleeding into it.
static rp_vec2 span(uint32_t index, uint32_t count, uint32_t pixels, bool crisp) {
    float length = 1 / (float)count;
    float margin = count > 1 ? rp_lesser((crisp ? 0.02f : 0.5f) / (float)pixels, length / 2) : 0;
    return (rp_vec2){(float)index * length + margin, length - 2 * margin};
}

rp_vec4 rp_atlas_frame(const rp_image *image, uint32_t columns, uint32_t rows, uint32_t frame) {
    if (!image || (columns <= 1 && rows <= 1))
        return RP_WHOLE_IMAGE;
    columns += !columns;
    rows += !rows;
    rp_vec2 across = span(frame % columns, columns, image->width, image->crisp);
    rp_vec2 down = span(frame / columns % rows, rows, image->height, image->crisp);
    return (rp_vec4){across.x, down.x, across.y, down.y};
}
