// Where the ticks of `reprise play` come from: the people and bots at this machine, a session or a
// replay.
#ifndef REPRISE_CLI_PLAY_SOURCE_H
#define REPRISE_CLI_PLAY_SOURCE_H

#include "cli/online/online.h"
#include "cli/ticker.h"
#include "project/input_feed.h"

typedef struct rp_play_source {
    rp_ticker ticker;
    rp_input_feed feed; // The people's input.
    rp_replay *replay;  // If there is one, it takes the place of people and bots.
    rp_online online;   // While it has a session, that runs the ticks.
    rp_number first_difference;
    rp_number limit;  // Of the periods. With one, the end of the game or the replay ends the run.
    uint64_t periods; // The ticks that have come due, whether or not the world could run them.
    bool over;
} rp_play_source;

// Puts the world at the start of the source's replay, and returns an exit status.
int rp_play_source_seek_start(rp_play_source *source);

// A pacer's step, whose context is a source: runs the tick that is due, if the world can have one.
rp_status rp_play_source_step(void *context, rp_world *world);

// Whether there will be no more ticks unless something mends the world.
bool rp_play_source_rests(const rp_play_source *source);

// In the name of the first player at this machine. It is dropped where no tick would ever take it.
void rp_play_source_issue(rp_play_source *source, const rp_component *command,
                          const void *arguments);

// Frees the results that no frame has heard yet. They point into the game that gave them.
void rp_play_source_drop_results(rp_play_source *source);

// Runs one more tick if commands are waiting, so that the run ends where its replay does.
void rp_play_source_settle(rp_play_source *source);

#endif
