// Sharing a stage among threads.
#ifndef REPRISE_WORLD_CREW_H
#define REPRISE_WORLD_CREW_H

#include "world/job/job.h"

// Runs the works, appends their commands to the world's queue in order, and gives the time that
// they took together. Returns false, with nothing run, if they are too small to divide or memory
// ran out.
bool rp_crew_run(rp_world *world, const rp_work *works, uint32_t count, uint64_t *nanoseconds,
                 bool *needs_drain);

// Guard the strings that are put aside. For use while `world->threaded`.
void rp_crew_lock(const rp_world *world);
void rp_crew_unlock(const rp_world *world);

void rp_crew_destroy(rp_world *world);

#endif
