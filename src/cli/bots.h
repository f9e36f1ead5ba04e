// Who plays a game that the tool runs: the choices of --bot.
#ifndef REPRISE_CLI_BOTS_H
#define REPRISE_CLI_BOTS_H

#include <reprise/game.h>

typedef enum rp_bot { RP_BOT_GAME, RP_BOT_RANDOM, RP_BOT_NONE } rp_bot;

#define RP_BOT_CHOICES "game|random|none"

// By rp_bot, and then null.
extern const char *const rp_bot_names[];

// The game's own bot, or the random one if the game has input or commands and no bot.
rp_bot rp_bot_for_sweep(const rp_game *game);

// Reads the text of --bot, where null means `usual`. Refuses a bot that the game cannot have,
// says why, and returns an exit status.
int rp_bot_choose(const rp_game *game, const char *text, rp_bot usual, rp_bot *bot);

// Plays the next tick for every player.
rp_status rp_bot_run(rp_world *world, rp_bot bot);

// The same for all but the first `people`.
rp_status rp_bot_run_beside(rp_world *world, rp_bot bot, uint32_t people);

#endif
