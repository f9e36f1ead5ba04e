// The account of the battle. It is a resource, so it is hashed and rolled back with the soldiers.
#ifndef CHRONICLE_H
#define CHRONICLE_H

#include "units.h"

enum { MAX_EVENTS = 48 };

RP_STRUCT(Tally, RP_FIELD(int32_t, fighting), RP_FIELD(int32_t, in_reserve),
          RP_FIELD(int32_t, slain), RP_FIELD(int32_t, fled), RP_FIELD(int32_t, wounds),
          RP_FIELD(int32_t, times_ignited), RP_FIELD(int32_t, times_stunned),
          RP_FIELD(int32_t, quarters_lost), RP_FIELD(bool, shaken));

RP_STRUCT(Event, RP_FIELD(uint64_t, tick), RP_ARRAY(int32_t, fighting, TEAM_COUNT),
          RP_FIELD(Team, team), RP_FIELD(rp_string, subject), RP_FIELD(rp_string, deed));

RP_RESOURCE(Chronicle, RP_FIELD(rp_string, title, .text = "A skirmish"),
            RP_FIELD(uint64_t, nightfall_tick, .tooltip = "When an undecided battle ends"),
            RP_STATE(RP_ARRAY(Tally, tallies, TEAM_COUNT), RP_BOUNDED(Event, events, MAX_EVENTS)));

/// Notes that `subject`, which belongs to `team`, did `deed`. A full chronicle takes no more.
void chronicle_note(Chronicle *chronicle, const rp_tick *tick, Team team, rp_string subject,
                    rp_string deed);

/// Whether an army is gone, or night has fallen.
bool battle_is_over(rp_world *world);

void print_account(rp_world *world);

void draw_map(rp_frame *frame, rp_world *world);

#endif
