// The names of the controls. Projects hold these, so none may ever change.
#include "view/controls.h"

#include <string.h>

// clang-format off
static const char *const names[RP_CONTROL_COUNT] = {
    [4] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r",
    "s", "t", "u", "v", "w", "x", "y", "z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    "enter", "escape", "backspace", "tab", "space", "minus", "equals", "left_bracket",
    "right_bracket", "backslash",
    [51] = "semicolon", "apostrophe", "grave", "comma", "period", "slash", "caps_lock", "f1", "f2",
    "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "print_screen", "scroll_lock",
    "pause", "insert", "home", "page_up", "delete", "end", "page_down", "right", "left", "down",
    "up", "num_lock", "keypad_divide", "keypad_multiply", "keypad_minus", "keypad_plus",
    "keypad_enter", "keypad_1", "keypad_2", "keypad_3", "keypad_4", "keypad_5", "keypad_6",
    "keypad_7", "keypad_8", "keypad_9", "keypad_0", "keypad_period",
    [224] = "left_ctrl", "left_shift", "left_alt", "left_super", "right_ctrl", "right_shift",
    "right_alt", "right_super",
    [RP_FIRST_MOUSE_CONTROL] = "mouse.left", "mouse.middle", "mouse.right", "mouse.back",
    "mouse.forward", "mouse.x", "mouse.y", "mouse.wheel",
    [RP_FIRST_PAD_CONTROL] = "pad.a", "pad.b", "pad.x", "pad.y", "pad.back", "pad.guide",
    "pad.start", "pad.left_stick", "pad.right_stick", "pad.left_shoulder", "pad.right_shoulder",
    "pad.up", "pad.down", "pad.left", "pad.right", "pad.left_x", "pad.left_y", "pad.right_x",
    "pad.right_y", "pad.left_trigger", "pad.right_trigger",
};
// clang-format on

int rp_control_find(const char *name) {
    for (int control = 0; name && control < RP_CONTROL_COUNT; control++)
        if (names[control] && !strcmp(names[control], name))
            return control;
    return -1;
}

const char *rp_control_name(int control) {
    return control >= 0 && control < RP_CONTROL_COUNT ? names[control] : NULL;
}

static float magnitude(float value) {
    return value < 0 ? -value : value;
}

rp_control_state rp_control_read(const rp_controls *controls, int control, int pad) {
    rp_control_state state = {0};
    if (!controls || control < 0 || control >= RP_CONTROL_COUNT)
        return state;
    if (control < RP_FIRST_PAD_CONTROL)
        return controls->desk[control];
    for (int i = 0; i < RP_MAX_PADS; i++) {
        rp_control_state own = controls->pads[i][control - RP_FIRST_PAD_CONTROL];
        if (pad != RP_ANY_PAD && pad != i)
            continue;
        state.pressed |= own.pressed;
        if (magnitude(own.value) > magnitude(state.value))
            state.value = own.value;
    }
    return state;
}
