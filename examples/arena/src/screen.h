// The few strokes that the HUD and the menu are drawn with, and their keys.
#ifndef SCREEN_H
#define SCREEN_H

#include <reprise/reprise.h>

#define WHITE ((rp_color){0.95f, 0.97f, 1, 1})
#define GREY ((rp_color){0.62f, 0.68f, 0.78f, 1})
#define GOLD ((rp_color){1, 0.8f, 0.3f, 1})
#define RED ((rp_color){1, 0.25f, 0.4f, 1})
#define SHADE ((rp_color){0.01f, 0.015f, 0.04f, 1})

// Which part of a text is at its position.
#define LEFT 0.0f
#define CENTRE 0.5f
#define RIGHT 1.0f

#define STYLE(x, y, side, size, tint)                                                              \
    (&(rp_screen_text){.position = {x, y}, .anchor = {side, 0.5f}, .height = size, .color = tint})

static inline bool pressed(rp_frame *frame, const char *key, const char *button) {
    return rp_frame_pressed(frame, key) || rp_frame_pressed(frame, button);
}

static inline rp_color faded(rp_color color, float opacity) {
    color.a = opacity < 1 ? opacity : 1;
    return color;
}

static inline void draw_box(rp_frame *frame, rp_vec2 corner, rp_vec2 size, rp_color color) {
    if (size.x > 0)
        rp_frame_sprite(frame,
                        &(rp_screen_sprite){.position = corner, .size = size, .color = color});
}

static inline void draw_bar(rp_frame *frame, rp_vec2 corner, rp_vec2 size, rp_color color,
                            float share) {
    draw_box(frame, corner, size, faded(color, 0.12f));
    draw_box(frame, corner, (rp_vec2){size.x * share, size.y}, color);
}

#endif
