// Controls from events. A press is kept for its frame even if the release has come too, and what
// can no longer report its release, after a loss of focus or an unplugging, is released here.
#include "player/window/devices.h"

#include <math.h>
#include <string.h>

// Of a stick's or a trigger's travel. Worn ones rest this far from their middle.
#define STICK_DEAD_ZONE 0.2f
#define TRIGGER_DEAD_ZONE 0.1f

static const char *const mouse_buttons[] = {[SDL_BUTTON_LEFT] = "mouse.left",
                                            [SDL_BUTTON_MIDDLE] = "mouse.middle",
                                            [SDL_BUTTON_RIGHT] = "mouse.right",
                                            [SDL_BUTTON_X1] = "mouse.back",
                                            [SDL_BUTTON_X2] = "mouse.forward"};

static const char *const pad_buttons[] = {
    [SDL_CONTROLLER_BUTTON_A] = "pad.a",
    [SDL_CONTROLLER_BUTTON_B] = "pad.b",
    [SDL_CONTROLLER_BUTTON_X] = "pad.x",
    [SDL_CONTROLLER_BUTTON_Y] = "pad.y",
    [SDL_CONTROLLER_BUTTON_BACK] = "pad.back",
    [SDL_CONTROLLER_BUTTON_GUIDE] = "pad.guide",
    [SDL_CONTROLLER_BUTTON_START] = "pad.start",
    [SDL_CONTROLLER_BUTTON_LEFTSTICK] = "pad.left_stick",
    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = "pad.right_stick",
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = "pad.left_shoulder",
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = "pad.right_shoulder",
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = "pad.up",
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = "pad.down",
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = "pad.left",
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = "pad.right"};
static const char *const pad_axes[] = {[SDL_CONTROLLER_AXIS_LEFTX] = "pad.left_x",
                                       [SDL_CONTROLLER_AXIS_LEFTY] = "pad.left_y",
                                       [SDL_CONTROLLER_AXIS_RIGHTX] = "pad.right_x",
                                       [SDL_CONTROLLER_AXIS_RIGHTY] = "pad.right_y",
                                       [SDL_CONTROLLER_AXIS_TRIGGERLEFT] = "pad.left_trigger",
                                       [SDL_CONTROLLER_AXIS_TRIGGERRIGHT] = "pad.right_trigger"};

static rp_control_state *on_desk(rp_devices *devices, const char *name) {
    return &devices->controls.desk[rp_control_find(name)];
}

static rp_control_state *on_pad(rp_devices *devices, int pad, const char *name) {
    return &devices->controls.pads[pad][rp_control_find(name) - RP_FIRST_PAD_CONTROL];
}

static void set(rp_control_state *control, float value) {
    control->pressed |= value >= 0.5f && control->value < 0.5f;
    control->value = value;
}

// The place of the pad with that id, or -1.
static int find_pad(const rp_devices *devices, SDL_JoystickID id) {
    for (int pad = 0; pad < RP_MAX_PADS; pad++)
        if (devices->pads[pad] &&
            SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(devices->pads[pad])) == id)
            return pad;
    return -1;
}

static void plug(rp_devices *devices, int device) {
    int pad = 0;
    while (pad < RP_MAX_PADS && devices->pads[pad])
        pad++;
    if (pad < RP_MAX_PADS && find_pad(devices, SDL_JoystickGetDeviceInstanceID(device)) < 0)
        devices->pads[pad] = SDL_GameControllerOpen(device);
}

static void unplug(rp_devices *devices, int pad) {
    if (pad < 0 || !devices->pads[pad])
        return;
    SDL_GameControllerClose(devices->pads[pad]);
    devices->pads[pad] = NULL;
    memset(devices->controls.pads[pad], 0, sizeof devices->controls.pads[pad]);
    memset(devices->sticks[pad], 0, sizeof devices->sticks[pad]);
}

static float past_dead_zone(float travel, float dead_zone) {
    return fmaxf(fminf(travel, 1) - dead_zone, 0) / (1 - dead_zone);
}

// A stick's dead zone is round, so that it keeps its direction.
static void move_axis(rp_devices *devices, const SDL_ControllerAxisEvent *event) {
    int pad = find_pad(devices, event->which), axis = event->axis;
    float travel = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    if (pad < 0 || axis >= (int)SDL_arraysize(pad_axes))
        return;
    if (axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        set(on_pad(devices, pad, pad_axes[axis]), past_dead_zone(travel, TRIGGER_DEAD_ZONE));
        return;
    }
    rp_vec2 *stick = &devices->sticks[pad][axis / 2];
    *(axis % 2 ? &stick->y : &stick->x) = travel;
    float length = hypotf(stick->x, stick->y), reach = past_dead_zone(length, STICK_DEAD_ZONE);
    set(on_pad(devices, pad, pad_axes[axis & ~1]), reach > 0 ? stick->x / length * reach : 0);
    set(on_pad(devices, pad, pad_axes[axis | 1]), reach > 0 ? stick->y / length * reach : 0);
}

static void push_button(rp_devices *devices, const SDL_ControllerButtonEvent *event) {
    int pad = find_pad(devices, event->which);
    if (pad >= 0 && event->button < SDL_arraysize(pad_buttons))
        set(on_pad(devices, pad, pad_buttons[event->button]), event->state == SDL_PRESSED);
}

static void move(rp_control_state *control, float distance) {
    control->value += distance;
}

void rp_devices_take(rp_devices *devices, const SDL_Event *event, float scale) {
    rp_controls *controls = &devices->controls;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        // SDL's scancodes are USB usage ids too.
        if (!event->key.repeat && (int)event->key.keysym.scancode < RP_FIRST_MOUSE_CONTROL)
            set(&controls->desk[event->key.keysym.scancode], event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button && event->button.button < SDL_arraysize(mouse_buttons))
            set(on_desk(devices, mouse_buttons[event->button.button]),
                event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_MOUSEMOTION:
        controls->pointer =
            (rp_vec2){(float)event->motion.x * scale, (float)event->motion.y * scale};
        move(on_desk(devices, "mouse.x"), (float)event->motion.xrel * scale);
        move(on_desk(devices, "mouse.y"), (float)event->motion.yrel * scale);
        break;
    case SDL_MOUSEWHEEL:
        move(on_desk(devices, "mouse.wheel"), (float)event->wheel.y);
        on_desk(devices, "mouse.wheel")->pressed |= event->wheel.y > 0;
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)
            for (int control = 0; control < RP_FIRST_PAD_CONTROL; control++)
                controls->desk[control].value = 0;
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug(devices, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(devices, find_pad(devices, event->cdevice.which));
        break;
    case SDL_CONTROLLERAXISMOTION:
        move_axis(devices, &event->caxis);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        push_button(devices, &event->cbutton);
        break;
    default:
        break;
    }
}

void rp_devices_begin_frame(rp_devices *devices) {
    rp_controls *controls = &devices->controls;
    for (int control = 0; control < RP_FIRST_PAD_CONTROL; control++)
        controls->desk[control].pressed = false;
    for (int pad = 0; pad < RP_MAX_PADS; pad++)
        for (size_t control = 0; control < SDL_arraysize(controls->pads[pad]); control++)
            controls->pads[pad][control].pressed = false;
    on_desk(devices, "mouse.x")->value = 0;
    on_desk(devices, "mouse.y")->value = 0;
    on_desk(devices, "mouse.wheel")->value = 0;
}

// The pads that are plugged in already arrive as events too.
void rp_devices_open(rp_devices *devices) {
    devices->has_pads = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
}

void rp_devices_close(rp_devices *devices) {
    for (int pad = 0; pad < RP_MAX_PADS; pad++)
        unplug(devices, pad);
    if (devices->has_pads)
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    devices->has_pads = false;
}
