// A window with an OpenGL 3.3 context, and the devices whose events reach it.
// A process has one at a time, since it takes all of SDL's events, and closing it shuts SDL down.
// Its thread must make no other context current: SDL would not know, and so would not switch back.
#ifndef REPRISE_PLAYER_WINDOW_H
#define REPRISE_PLAYER_WINDOW_H

#include "player/player.h"

typedef struct rp_window rp_window;

// Makes its context current. Null on failure, with RP_NOT_PRESENT if there is no display.
rp_window *rp_window_open(const rp_player_options *options, rp_error *error);

// Null is ignored.
void rp_window_close(rp_window *window);

// Makes its context current again.
void rp_window_use(rp_window *window);

// Takes the events that have come since the last call.
const rp_controls *rp_window_poll(rp_window *window, rp_window_state *state);
rp_window_state rp_window_get_state(const rp_window *window);

// While it is captured, the controls have it in the middle. Another window's focus frees it.
void rp_window_capture_pointer(rp_window *window, bool captured);

void rp_window_swap(rp_window *window);

// Sleeps out what is left of the display's period, which is nothing where the swap has waited.
void rp_window_await_frame(rp_window *window);

#endif
