// How an army is arranged in a scene: companies are children of their army, and are placed in its
// frame, and a banner is a child of the general who carries it.
#ifndef ARMY_H
#define ARMY_H

#include "units.h"

RP_COMPONENT(Company, RP_FIELD(rp_string, unit, .text = "spearman", .tooltip = "An actor type"),
             RP_FIELD(int32_t, soldiers, .range = {1, 1000000}),
             RP_FIELD(int32_t, rank_size, .range = {1, 10000}),
             RP_FIELD(uint64_t, arrival_tick, .tooltip = "When the first rank appears"),
             RP_STATE(RP_FIELD(Team, team), RP_FIELD(int32_t, deployed)));

RP_MARKER(Banner);

#endif
