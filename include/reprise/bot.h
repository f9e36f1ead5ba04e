// A bot for any game, derived from its declared input and commands. In Reprise::lab.
#ifndef REPRISE_BOT_H
#define REPRISE_BOT_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// Gives random input and issues random commands for the next tick, for each of the `players` of
/// the game's rules. Values keep to their ranges, cases and requirements, and favour their bounds.
/// What it does depends only on the world's state, so it does the same again after a restore.
/// For an idle host, in place of rp_world_run_bots.
RP_API rp_status rp_world_run_random_bots(rp_world *world);

RP_END_DECLARATIONS

#endif
