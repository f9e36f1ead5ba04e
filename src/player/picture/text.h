// Fonts, and setting text in them.
#ifndef REPRISE_PLAYER_TEXT_H
#define REPRISE_PLAYER_TEXT_H

#include "player/picture/files.h"

typedef struct rp_font rp_font;

// A sprite, in a frame whose unit is a line's height and whose Y is up.
typedef struct rp_glyph {
    const rp_image *image;
    rp_vec4 uv;
    rp_vec2 middle, size;
} rp_glyph;

// The built-in font stands in for no path, and for a broken file. Null while it loads.
rp_font *rp_font_at(rp_pass *pass, const char *path);
void rp_font_release(void *content);

// Fills the composer's `glyphs`. The `anchor` of the text is at the origin, where (0, 0) is its top
// left, and each line is aligned by the anchor's x.
void rp_set_text(rp_composer *composer, rp_font *font, const char *text, rp_vec2 anchor);

static inline rp_affine rp_glyph_matrix(const rp_glyph *glyph, rp_affine text) {
    text.origin = rp_affine_point(text, (rp_vec3){glyph->middle.x, glyph->middle.y, 0});
    return rp_affine_sized(text, (rp_vec3){glyph->size.x, glyph->size.y, 1});
}

#endif
