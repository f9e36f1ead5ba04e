// SDL's events from the keyboard, the mouse and gamepads, gathered into the controls of a frame.
#ifndef REPRISE_PLAYER_DEVICES_H
#define REPRISE_PLAYER_DEVICES_H

#include "view/controls.h"

#include <SDL.h>

typedef struct rp_devices {
    rp_controls controls;
    // A pad keeps its place while it is plugged in, and a new one takes the first that is free.
    SDL_GameController *pads[RP_MAX_PADS];
    rp_vec2 sticks[RP_MAX_PADS][2]; // Before the dead zone.
    bool has_pads;
} rp_devices;

// `devices` starts as zero. Where gamepads cannot be had, the rest still works.
void rp_devices_open(rp_devices *devices);
void rp_devices_close(rp_devices *devices);

// Forgets the last frame's presses and motion.
void rp_devices_begin_frame(rp_devices *devices);

// `scale` takes the window's points to the screen's units.
void rp_devices_take(rp_devices *devices, const SDL_Event *event, float scale);

#endif
