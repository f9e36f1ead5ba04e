// The window, on SDL. It is either one that a person can see, or a failure.
#include "player/window/window.h"

#include "base/message.h"
#include "player/window/devices.h"

#include <stdlib.h>

struct rp_window {
    SDL_Window *handle;
    SDL_GLContext context;
    rp_devices devices;
    bool closed;
    bool captures_pointer;
    uint64_t frame_began_milliseconds;
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

// Left to itself, SDL would go on to a driver that shows nothing.
static rp_status start_video(rp_error *error) {
    bool x11 = is_set("DISPLAY"), wayland = is_set("WAYLAND_DISPLAY");
    if (!is_set("SDL_VIDEODRIVER")) {
        if (!x11 && !wayland)
            return rp_error_set(error, RP_NOT_PRESENT,
                                "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set");
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER,
                                !wayland ? "x11"
                                : x11    ? "x11,wayland"
                                         : "wayland",
                                SDL_HINT_OVERRIDE);
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0)
        return RP_OK;
    rp_error_set(error, RP_NOT_PRESENT, "there is no display that can be opened: %s",
                 SDL_GetError());
    SDL_Quit();
    return RP_NOT_PRESENT;
}

static rp_status make_window(rp_window *window, const rp_player_options *options, rp_error *error) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    uint32_t flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                     (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->handle =
        SDL_CreateWindow(options->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         (int)options->width, (int)options->height, flags);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    if (!window->context)
        return rp_error_set(error, RP_IO_ERROR,
                            "cannot open a window with OpenGL 3.3: %s; install a graphics driver, "
                            "or Mesa's software one (libgl1-mesa-dri on Debian)",
                            SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput(); // Or an input method would take keys for itself.
    return RP_OK;
}

rp_window *rp_window_open(const rp_player_options *options, rp_error *error) {
    if (start_video(error) != RP_OK)
        return NULL;
    rp_window *window = calloc(1, sizeof *window);
    if (!window) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "cannot open a window: out of memory");
        SDL_Quit();
        return NULL;
    }
    rp_devices_open(&window->devices);
    if (make_window(window, options, error) == RP_OK)
        return window;
    rp_window_close(window);
    return NULL;
}

void rp_window_close(rp_window *window) {
    if (!window)
        return;
    rp_devices_close(&window->devices);
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
    free(window);
}

void rp_window_use(rp_window *window) {
    SDL_GL_MakeCurrent(window->handle, window->context);
}

rp_window_state rp_window_get_state(const rp_window *window) {
    int width, height;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    uint32_t unseen = SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED;
    return (rp_window_state){.width = (uint32_t)SDL_max(width, 1),
                             .height = (uint32_t)SDL_max(height, 1),
                             .hidden = SDL_GetWindowFlags(window->handle) & unseen,
                             .closed = window->closed};
}

const rp_controls *rp_window_poll(rp_window *window, rp_window_state *state) {
    rp_devices_begin_frame(&window->devices);
    for (SDL_Event event; SDL_PollEvent(&event);) {
        // The mouse is measured in the window's points, which on a dense display are not pixels.
        int height;
        SDL_GetWindowSize(window->handle, NULL, &height);
        window->closed |= event.type == SDL_QUIT;
        rp_devices_take(&window->devices, &event, RP_SCREEN_HEIGHT / (float)SDL_max(height, 1));
    }
    *state = rp_window_get_state(window);
    if (window->captures_pointer)
        window->devices.controls.pointer =
            (rp_vec2){RP_SCREEN_HEIGHT * (float)state->width / (float)state->height / 2,
                      RP_SCREEN_HEIGHT / 2.0f};
    return &window->devices.controls;
}

void rp_window_capture_pointer(rp_window *window, bool captured) {
    if (captured != window->captures_pointer)
        SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
    window->captures_pointer = captured;
}

void rp_window_swap(rp_window *window) {
    SDL_GL_SwapWindow(window->handle);
}

void rp_window_await_frame(rp_window *window) {
    SDL_DisplayMode mode;
    bool known = SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode) == 0 &&
                 mode.refresh_rate > 0;
    // Rounded down, so that this never makes a frame miss the display's.
    uint64_t due =
        window->frame_began_milliseconds + 950 / (uint64_t)(known ? mode.refresh_rate : 60);
    uint64_t now = SDL_GetTicks64();
    if (now < due)
        SDL_Delay((uint32_t)(due - now));
    window->frame_began_milliseconds = SDL_GetTicks64();
}
