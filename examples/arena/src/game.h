// What stands outside the simulation, and reaches it only by input and commands.
#ifndef GAME_H
#define GAME_H

#include <reprise/reprise.h>

void play_as_bot(rp_world *world, uint32_t player);
void draw_hud(rp_frame *frame, rp_world *world);
void run_menu(rp_frame *frame, rp_world *world);

#endif
