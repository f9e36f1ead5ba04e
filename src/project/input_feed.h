// Turns each frame's controls into each tick's input, by an input map. Frames and ticks may come at
// any rates: a tap or a movement of the mouse reaches exactly one tick.
#ifndef REPRISE_PROJECT_INPUT_FEED_H
#define REPRISE_PROJECT_INPUT_FEED_H

#include "project/input_map.h"
#include "view/controls.h"

#include <reprise/game.h>

// All-zero is a feed for a game with no input.
typedef struct rp_input_feed {
    rp_arena arena;
    const rp_component *type;
    const void *defaults;
    uint32_t players;
    struct rp_fed_field *fields;
    size_t field_count;
    char *values; // One for each player, which the frame callback may change. Null with no type.
    bool spent;   // A tick has had them.
} rp_input_feed;

// Close it before the game or the map goes. A binding that does not fit the game is logged and left
// out, and the result is then false.
bool rp_input_feed_open(rp_input_feed *feed, const rp_input_map *map, const rp_game *game,
                        uint32_t players, rp_logger logger);
void rp_input_feed_close(rp_input_feed *feed);

// Once a frame. It fills the fields that are bound. The others have their defaults, or what was
// written to them since the last tick.
void rp_input_feed_fill(rp_input_feed *feed, const rp_controls *controls);

// Once a tick, after `values` have been given to it: takes the taps and the motion out of them.
void rp_input_feed_spend(rp_input_feed *feed);

#endif
