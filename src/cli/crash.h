// Turns a crash of the game into one line and the exit status of a failed game.
#ifndef REPRISE_CLI_CRASH_H
#define REPRISE_CLI_CRASH_H

#include <reprise/tick.h>

void rp_crash_guard_install(void);

// Says what the game is doing from now on, such as "in its setup"; null means running ticks.
// `tick` is the world's, or null while there is no world.
void rp_crash_guard_note(const char *activity, const rp_tick *tick);

// Has a crash call `finish`, unless that is null, once it has been reported.
void rp_crash_guard_finish_with(void (*finish)(void *context), void *context);

#endif
