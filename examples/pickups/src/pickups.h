// A hero and a dog collect things. All that a player does enters as input or as a command.
#ifndef PICKUPS_H
#define PICKUPS_H

#include <reprise/reprise.h>

#define REACH 1.0f

RP_INPUT(Stick, RP_FIELD(rp_vec2, tilt));

RP_COMPONENT(Controller, RP_FIELD(uint32_t, player), RP_FIELD(rp_actor, first_pawn));
RP_COMPONENT(Legs, RP_FIELD(float, speed, .unit = "m/s"));
RP_COMPONENT(Follower, RP_FIELD(rp_actor, leader), RP_FIELD(float, gap, .unit = "m"));
RP_COMPONENT(Pickup, RP_FIELD(int32_t, points));
RP_RESOURCE(Score, RP_FIELD(int32_t, points));

RP_COMMAND(DropCrate, RP_FIELD(rp_actor, above), RP_FIELD(float, height, .range = {0, 100}));
RP_COMMAND(Collect, RP_FIELD(rp_actor, pickup));
RP_CUE(Chime, RP_FIELD(int32_t, points), RP_FIELD(rp_vec3, position));

RP_DECLARE_SYSTEM(fall);

// The actor that the player's controller possesses, or null.
rp_actor pawn_of_player(rp_world *world, uint32_t player);

void play(rp_world *world, uint32_t player);
void present(rp_frame *frame, rp_world *world);
void print_results(const rp_world *world);

#endif
