// The course of a game: its levels, their waves, the score, and how it ends.
#ifndef MATCH_H
#define MATCH_H

#include "body.h"

#define LEVEL_SCENE "level"
enum { SECOND = 60, COMBO_TICKS = 3 * SECOND, BANNER_TICKS = 150 };

RP_ENUM(Outcome, RP_CASE(UNDECIDED, "undecided"), RP_CASE(WON, "won"), RP_CASE(LOST, "lost"));

RP_RESOURCE(Match, RP_FIELD(Outcome, outcome), RP_FIELD(int32_t, score), RP_FIELD(int32_t, kills),
            RP_FIELD(int32_t, spare_lives), RP_FIELD(int32_t, combo), RP_FIELD(int32_t, best_combo),
            RP_FIELD(uint32_t, combo_ticks), RP_FIELD(uint32_t, wave),
            RP_FIELD(uint32_t, played_ticks), RP_FIELD(rp_string, banner),
            RP_FIELD(uint32_t, banner_ticks));

RP_STRUCT(Squad, RP_FIELD(rp_string, enemy, .tooltip = "The name of a prefab"),
          RP_FIELD(uint32_t, count, .range = {1, 40}), RP_FIELD(uint32_t, after, .unit = "s"),
          RP_FIELD(bool, at_centre, .tooltip = "Otherwise it lands at random"));
RP_STRUCT(Wave, RP_FIELD(rp_string, title), RP_BOUNDED(Squad, squads, 12));

// Each level's scene overwrites this.
RP_RESOURCE(Level, RP_FIELD(uint32_t, number), RP_FIELD(rp_string, title),
            RP_FIELD(rp_vec2, centre), RP_FIELD(rp_vec2, start, .tooltip = "Where heroes enter"),
            RP_BOUNDED(Wave, waves, 8), RP_FIELD(rp_string, next, .tooltip = "Empty in the last"));

RP_COMMAND(Pause, RP_FIELD(bool, paused));
RP_COMMAND(Restart);

RP_DECLARE_SYSTEM(keep_time);

rp_status load_levels(rp_world *world);
rp_status begin_match(rp_world *world);
rp_status change_level(rp_world *world, const char *scene);
void end_match(rp_world *world, Outcome outcome);

// The ending has played out. The tool then runs only the ticks that take commands.
bool match_is_over(rp_world *world);
rp_vec3 level_centre(rp_world *world);

void announce(rp_world *world, const char *text);

// Counts a kill, and gives what it scored.
int32_t score_kill(rp_world *world, int32_t points);
int32_t combo_multiplier(const Match *match);

#endif
