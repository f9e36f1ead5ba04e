// The input column has a lane for each player and the defaults as its blank, so that giving the
// defaults is the same as giving nothing. Its mask only says which lanes to reset.
#include "world/intake.h"

#include <reprise/command.h>

#include "world/attendant.h"
#include "world/calls.h"
#include "world/job/job.h"

static rp_status admit(rp_world *world, rp_operation operation, uint32_t player,
                       const rp_component *type, const void *value, size_t size_bytes) {
    bool issues = operation == RP_ISSUE;
    const rp_component_info *info;
    rp_status status = rp_check_idle(world, issues ? "issue a command" : "give input");
    if (!status)
        status = rp_check_value(world, type, issues ? RP_STORAGE_COMMAND : RP_STORAGE_INPUT, value,
                                size_bytes, &info);
    if (status)
        return status;
    if (player >= RP_MAX_PLAYERS)
        return rp_world_fail(world, RP_OUT_OF_BOUNDS, "there is no player %u; the last is %d",
                             (unsigned)player, RP_MAX_PLAYERS - 1);
    rp_command command = {.operation = (uint8_t)operation,
                          .id = (uint16_t)info->id,
                          .argument = player,
                          .value_bytes = info->size};
    return rp_command_append(world, &world->intake, &command, value, NULL)
               ? RP_OK
               : rp_out_of_memory(world);
}

rp_status rp_input_give(rp_world *world, uint32_t player, const rp_component *input,
                        const void *value, size_t size_bytes) {
    return admit(world, RP_GIVE_INPUT, player, input, value, size_bytes);
}

rp_status rp_command_issue(rp_world *world, uint32_t player, const rp_component *command,
                           const void *arguments, size_t size_bytes) {
    return admit(world, RP_ISSUE, player, command, arguments, size_bytes);
}

const void *rp_input_read(const rp_world *world, uint32_t player, const rp_component *input) {
    const rp_game *game = world->game;
    if (game->input_id == RP_NO_ID || game->components[game->input_id].descriptor != input)
        return NULL;
    return player < RP_MAX_PLAYERS ? rp_store_value(&world->store, game->input_id, player)
                                   : game->blank_input;
}

const void *rp_job_input_read(rp_job *job, uint32_t player, const rp_component *input) {
    return rp_input_read(job->task_->world, player, input);
}

static void set_input(rp_world *world) {
    uint32_t id = world->game->input_id;
    const rp_component_info *info = &world->game->components[id];
    rp__page *page = rp_store_page(&world->store, id, 0);
    RP_EACH_BIT (player, page->masks[0])
        rp_copy_value(rp_store_write(&world->store, id, player), info->defaults, info->size);
    page->masks[0] = 0;
    RP_EACH_COMMAND (command, &world->intake, 0) {
        if (command->operation != RP_GIVE_INPUT)
            continue;
        rp_page_set(page, command->argument);
        rp_copy_value(rp__value(page, command->argument, info->size), rp_command_value(command),
                      info->size);
    }
}

void rp_take_in(rp_world *world) {
    uint32_t spawn_serial = 0;
    if (world->game->input_id != RP_NO_ID)
        set_input(world);
    RP_EACH_COMMAND (command, &world->intake, 0) {
        if (command->operation == RP_TWEAK && !world->state.stopped)
            rp_run_tweak(world, command);
        if (command->operation != RP_ISSUE)
            continue;
        if (!rp_buffer_reserve(rp_memory_of(world), &world->results, sizeof(rp_command_result))) {
            rp_fall_short(world);
            break;
        }
        rp_run_game_command(world, command, &spawn_serial);
    }
    world->intake.size = 0;
}

rp_status rp_world_run_bots(rp_world *world) {
    const rp_rules *rules = &world->game->rules;
    rp_status status = rp_check_idle(world, "run the bots");
    if (status || !rules->bot || rp_will_hold(world))
        return status;
    uint32_t players = rules->players ? rules->players : 1;
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    for (uint32_t player = 0; player < players; player++)
        rules->bot(world, player);
    rp_calling_world = outer;
    return RP_OK;
}
