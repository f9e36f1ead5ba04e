// Textures, and their frames.
#ifndef REPRISE_PLAYER_IMAGES_H
#define REPRISE_PLAYER_IMAGES_H

#include "player/picture/files.h"

// Makes the composer's checker and disc.
void rp_images_create(rp_composer *composer);

// Null on failure. `name` is for the message.
rp_image *rp_image_decode(rp_composer *composer, const char *name, const void *bytes,
                          size_t size_bytes, rp_error *error);
void rp_image_destroy(void *image);

extern const rp_decoder rp_image_decoder;

// The checker if the file is broken, and null while it loads.
const rp_image *rp_image_in(const rp_pass *pass, const rp_decoded *file);

// These give null for no path, and the checker for a broken file. They return false while it loads.
bool rp_image_at(rp_pass *pass, const char *path, const rp_image **image);
bool rp_image_of(rp_pass *pass, rp_asset asset, const rp_image **image);

// The part of an image that a frame takes. Frames past the last go round again.
rp_vec4 rp_atlas_frame(const rp_image *image, uint32_t columns, uint32_t rows, uint32_t frame);

#endif
