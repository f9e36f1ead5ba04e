// Keys, mouse and gamepads as plain numbers, with the names that projects and games know them by.
#ifndef REPRISE_VIEW_CONTROLS_H
#define REPRISE_VIEW_CONTROLS_H

#include <reprise/math.h>

enum {
    RP_MAX_PADS = 8,
    // A key's number is its USB usage id, which names a place on the keyboard.
    RP_FIRST_MOUSE_CONTROL = 256,
    RP_FIRST_PAD_CONTROL = 272,
    RP_CONTROL_COUNT = 304,
    RP_ANY_PAD = -1
};

typedef struct rp_control_state {
    float value;  // A button's is 0 or 1, and an axis's from -1 to 1.
    bool pressed; // It went down since the last frame, even if it is up again.
} rp_control_state;

typedef struct rp_controls {
    rp_control_state desk[RP_FIRST_PAD_CONTROL];
    rp_control_state pads[RP_MAX_PADS][RP_CONTROL_COUNT - RP_FIRST_PAD_CONTROL];
    rp_vec2 pointer; // In the screen's units.
} rp_controls;

// The number of the control called `name`, or -1.
int rp_control_find(const char *name);

// Null if no control has that number, which is below RP_CONTROL_COUNT.
const char *rp_control_name(int control);

// `pad` matters only for a pad's controls. RP_ANY_PAD gives the value that is furthest from zero.
rp_control_state rp_control_read(const rp_controls *controls, int control, int pad);

#endif
