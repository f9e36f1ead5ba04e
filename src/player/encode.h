// Pixels as the bytes of an image file.
#ifndef REPRISE_PLAYER_ENCODE_H
#define REPRISE_PLAYER_ENCODE_H

#include "player/player.h"

// Appends to a buffer of the C library's memory. `pixels` has four bytes each, from the top row
// down. Returns false if memory ran out.
bool rp_image_encode(const uint8_t *pixels, uint32_t width, uint32_t height, rp_image_format format,
                     rp_buffer *bytes);

#endif
