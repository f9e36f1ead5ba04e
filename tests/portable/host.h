// What the two programs share. Any failure ends the process with a message.
#ifndef REPRISE_TESTS_PORTABLE_HOST_H
#define REPRISE_TESTS_PORTABLE_HOST_H

#include <reprise/world.h>

// An empty world of the game that is linked in.
rp_world *open_world(uint32_t threads);

void must(rp_world *world, rp_status status);
void read_state(rp_world *world, const char *path);
void write_state(rp_world *world, const char *path);

#endif
