// One game, written both in C and in Lua with the same names, so that their hashes can be compared.
#ifndef SIMULATOR_SCRIPTED_TWINS_H
#define SIMULATOR_SCRIPTED_TWINS_H

#include <reprise/reprise.h>

// A script's fields are in the order of their names, and so these are too.
RP_COMPONENT(Bug, RP_FIELD(int64_t, energy), RP_BOUNDED(int32_t, meals, 3),
             RP_FIELD(rp_string, mood), RP_FIELD(rp_actor, prey),
             RP_STATE(RP_FIELD(int64_t, age), RP_FIELD(int64_t, shocks)));
RP_MARKER(Stunned);
RP_RESOURCE(Census, RP_FIELD(int64_t, born), RP_FIELD(int64_t, died), RP_FIELD(double, reach));
RP_MESSAGE(Bite, RP_FIELD(int64_t, depth));
RP_INPUT(Wind, RP_FIELD(int64_t, force));
RP_COMMAND(Hatch, RP_FIELD(int64_t, energy), RP_FIELD(rp_actor, prey));
RP_SWARM(Egg, RP_FIELD(int64_t, ticks));

// Both games have this component and its system in C, so that threads have work to share.
RP_COMPONENT(Drift, RP_FIELD(float, speed));

// Each is null, with an error, on failure.
rp_game *native_twin(rp_error *error);
rp_game *scripted_twin(rp_allocator allocator, rp_error *error);

extern const rp_system drift_system;

#endif
