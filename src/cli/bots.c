// Choosing a bot. One that is asked for by name must have something to do.
#include "cli/bots.h"

#include "base/message.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "world/commands.h"

#include <reprise/bot.h>
#include <reprise/command.h>

#include <string.h>

const char *const rp_bot_names[] = {
    [RP_BOT_GAME] = "game", [RP_BOT_RANDOM] = "random", [RP_BOT_NONE] = "none", NULL};

static bool is_playable(const rp_game *game) {
    const rp_component *type;
    for (uint32_t id = 0; (type = rp_game_component(game, id)); id++)
        if (type->storage == RP_STORAGE_INPUT || type->storage == RP_STORAGE_COMMAND)
            return true;
    return false;
}

rp_bot rp_bot_for_sweep(const rp_game *game) {
    return !rp_game_rules(game)->bot && is_playable(game) ? RP_BOT_RANDOM : RP_BOT_GAME;
}

int rp_bot_choose(const rp_game *game, const char *text, rp_bot usual, rp_bot *bot) {
    *bot = usual;
    if (!text)
        return RP_EXIT_SUCCESS;
    rp_nearest nearest = {.wanted = text};
    int index = 0;
    while (rp_bot_names[index] && strcmp(rp_bot_names[index], text) != 0)
        rp_nearest_offer(&nearest, rp_bot_names[index++]);
    if (!rp_bot_names[index]) {
        rp_console_say("--bot takes " RP_BOT_CHOICES ", not \"%s\"%s", text,
                       rp_nearest_hint(&nearest));
    } else if (index == RP_BOT_GAME && !rp_game_rules(game)->bot) {
        rp_console_say("--bot game: the game's rules have no bot; add one, or use --bot random");
    } else if (index == RP_BOT_RANDOM && !is_playable(game)) {
        rp_console_say("--bot random: the game declares no input and no commands to play with");
    } else {
        *bot = (rp_bot)index;
        return RP_EXIT_SUCCESS;
    }
    return RP_EXIT_BAD_INPUT;
}

rp_status rp_bot_run(rp_world *world, rp_bot bot) {
    return bot == RP_BOT_GAME     ? rp_world_run_bots(world)
           : bot == RP_BOT_RANDOM ? rp_world_run_random_bots(world)
                                  : RP_OK;
}

// Bots only add to the intake, so what they have added for a person can be taken out again.
rp_status rp_bot_run_beside(rp_world *world, rp_bot bot, uint32_t people) {
    uint32_t players = rp_game_rules(world->game)->players;
    if (people >= (players ? players : 1))
        return RP_OK;
    rp_buffer *intake = &world->intake;
    size_t kept = intake->size;
    rp_status status = rp_bot_run(world, bot);
    for (size_t at = kept, size_bytes; at < intake->size; at += size_bytes) {
        const rp_command *command = rp_command_at(intake, at);
        size_bytes = rp_command_bytes(command);
        if (command->argument < people)
            continue;
        memmove(intake->bytes + kept, command, size_bytes);
        kept += size_bytes;
    }
    intake->size = kept;
    return status;
}
