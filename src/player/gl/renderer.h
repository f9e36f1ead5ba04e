// Draws pictures with OpenGL 3.3, in the context that is current.
#ifndef REPRISE_PLAYER_RENDERER_H
#define REPRISE_PLAYER_RENDERER_H

#include "player/picture/picture.h"

typedef struct rp_renderer rp_renderer;

typedef struct rp_draw_counts {
    uint32_t scene, shadow, overlay; // Draw calls for batches, by pass.
} rp_draw_counts;

// Low is for a software rasteriser, and automatic is low on one and high on anything else.
typedef enum rp_quality { RP_QUALITY_AUTO, RP_QUALITY_LOW, RP_QUALITY_HIGH } rp_quality;

// Null on failure.
rp_renderer *rp_renderer_create(rp_quality quality, rp_error *error);
void rp_renderer_destroy(rp_renderer *renderer);

// Draws into a target of the renderer's own, of the picture's size.
rp_status rp_renderer_draw(rp_renderer *renderer, const rp_picture *picture, rp_draw_counts *counts,
                           rp_error *error);

// Stretches the last picture over the window's framebuffer, which has this size.
void rp_renderer_show(rp_renderer *renderer, uint32_t width, uint32_t height);

// Copies the last picture: four bytes a pixel in sRGB, opaque, from the top row down.
void rp_renderer_read(rp_renderer *renderer, uint8_t *pixels);

#endif
