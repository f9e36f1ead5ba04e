// Which subsystems exist, and in what order, is in their columns. Their structs follow those.
#ifndef REPRISE_WORLD_SUBSYSTEMS_H
#define REPRISE_WORLD_SUBSYSTEMS_H

#include "world/world.h"

// Gets the memory of all of them. Returns false if it ran out.
bool rp_reserve_subsystems(rp_world *world);

// Creates those that are not lazy, bar any in the set `skipped`, which may be null. On failure the
// world's error says why.
rp_status rp_create_subsystems(rp_world *world, const uint64_t *skipped);

// Makes the ranks that a load has put into an inert world count from one, with no gap.
void rp_renumber_subsystems(rp_world *world);

// After a restore or an undo: releases those that the state lacks, and initialises those that only
// the state has. If an `init` fails, the world stops, and this returns RP_FAULT.
rp_status rp_reconcile_subsystems(rp_world *world);

void rp_release_subsystems(rp_world *world);

// Runs their `fixed_update` for RP_PHASE_FIXED, and otherwise their `update`.
void rp_tick_subsystems(rp_world *world, rp_phase phase);
void rp_tell_subsystems(rp_world *world, const uint64_t *subscribers, const rp_message *message);

// Ends the services and the waiting callbacks that some code added, the last first.
void rp_release_services_from(rp_world *world, uint32_t origin);

// The world's services and the references to it, which end after its subsystems.
void rp_release_services(rp_world *world);
void rp_expire_references(rp_world *world);

#endif
