// Comparing what two replays give to one tick.
#ifndef REPRISE_CONTENT_DIFF_REPLAYS_H
#define REPRISE_CONTENT_DIFF_REPLAYS_H

#include <reprise/diff.h>
#include <reprise/replay.h>

// As rp_world_diff, for the time step, input and game commands of the tick after the worlds'. Each
// replay has that tick, and has been played into its world, which supplies the actors' ids.
rp_status rp_diff_next_intakes(rp_replay *const replays[2], rp_world *const worlds[2],
                               const rp_diff_options *options, uint64_t *count);

#endif
