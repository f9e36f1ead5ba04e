// What is drawn over the picture, in the units of reprise/frame.h and with its defaults filled in.
#ifndef REPRISE_VIEW_SCREEN_H
#define REPRISE_VIEW_SCREEN_H

#include <reprise/frame.h>

typedef struct rp_screen_item {
    const char *text; // Null for a sprite.
    union {
        rp_screen_text style;
        rp_screen_sprite sprite;
    };
} rp_screen_item;

typedef struct rp_screen {
    const rp_screen_item *items;
    size_t count;
} rp_screen;

#endif
