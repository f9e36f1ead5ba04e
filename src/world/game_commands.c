// Running a game command, which either commits or leaves no trace.
#include <reprise/command.h>

#include "world/calls.h"
#include "world/intake.h"
#include "world/journal.h"
#include "world/observer.h"
#include "world/profile.h"
#include "world/slots.h"
#include "world/subsystems.h"

#include <stdio.h>

static rp_command_result *result_at(const rp_world *world, size_t index) {
    return (rp_command_result *)(void *)world->results.bytes + index;
}

static size_t result_count(const rp_world *world) {
    return world->results.size / sizeof(rp_command_result);
}

const rp_command_result *rp_world_result(const rp_world *world, size_t index) {
    return index < result_count(world) ? result_at(world, index) : NULL;
}

static rp_status reject(rp_world *world, const char *reason) {
    rp_command_result *result = result_at(world, result_count(world) - 1);
    snprintf(result->reason, sizeof result->reason, "%s", reason ? reason : "");
    return result->status = RP_REJECTED;
}

rp_status rp_reject(rp_world *world, const char *reason) {
    if (world->origin >> 16 != RP_CALL_RUN)
        return rp_world_fail(world, RP_NOT_ALLOWED, "only a game command can reject");
    return reject(world, reason);
}

typedef struct roll_call {
    const rp_world *world;
    bool any_dead;
} roll_call;

static void note_if_dead(void *context, const rp_shape *leaf, char *value) {
    roll_call *call = context;
    rp_actor actor;
    (void)leaf;
    memcpy(&actor, value, sizeof actor);
    call->any_dead |= !rp_actor_is_null(actor) && !rp_alive(call->world, actor);
}

static rp_status check_arguments(rp_world *world, const rp_component_info *info, char *arguments) {
    roll_call call = {world, false};
    rp_shape_visit(&info->shape, arguments, RP_HOLDS_ACTOR, note_if_dead, &call);
    if (call.any_dead)
        return RP_NOT_IN_WORLD;
    if (!rp_shape_in_range(&info->shape, arguments))
        return RP_OUT_OF_BOUNDS;
    for (uint32_t i = 0; i < info->check_count; i++) {
        const rp_requirement *required = info->checks[i].requirement;
        rp_spot spot;
        rp_actor actor = RP_NULL_ACTOR;
        if (!rp_shape_locate(&info->shape, arguments, info->checks[i].offset, sizeof actor,
                             &spot) &&
            !spot.is_empty)
            memcpy(&actor, arguments + info->checks[i].offset, sizeof actor);
        if (!rp_component_has(world, actor, required->component))
            return required->reason ? reject(world, required->reason) : RP_NOT_PRESENT;
    }
    return RP_OK;
}

// A command's spawns are numbered apart from the others of their tick.
static void swap_serials(rp_world *world, uint32_t *spawn_serial) {
    uint32_t serial = world->state.spawn_serial;
    world->state.spawn_serial = *spawn_serial;
    *spawn_serial = serial;
    world->spawn_kind ^= UINT32_C(1) << RP_SERIAL_BITS;
}

static rp_status attempt(rp_world *world, const rp_component_info *info, const rp_command *command,
                         uint32_t *spawn_serial) {
    uint64_t faults = world->stats.faults, start = rp_profile_clock(world);
    swap_serials(world, spawn_serial);
    if (RP__UNLIKELY(world->observer))
        rp_change_writer(world, rp_origin(RP_CALL_RUN, info->id));
    rp_journal_begin(world);
    if (RP__UNLIKELY(world->observer))
        rp_keep_note(world, command);
    rp_caller caller = rp_enter(world, RP_CALL_RUN, info->id, RP_NO_SLOT);
    rp_status status =
        info->descriptor->command->run(rp_command_value(command), world, command->argument);
    rp_leave(world, caller);
    if (faults != world->stats.faults)
        status = RP_FAULT;
    else if (world->journal.failed)
        status = RP_OUT_OF_MEMORY;
    else if (!status)
        status = result_at(world, result_count(world) - 1)->status;
    if (status)
        rp_journal_undo(world);
    else
        rp_journal_keep(world);
    swap_serials(world, spawn_serial);
    if (status && world->subsystem_count)
        rp_reconcile_subsystems(world);
    rp_profile_pass(world, NULL, start);
    return status;
}

// The words of the status's C name, which its text for people does not always have.
static const char *words_for(rp_status status) {
    switch (status) {
    case RP_NOT_IN_WORLD:
        return "not in world";
    case RP_OVER_LIMIT:
        return "over limit";
    case RP_NOT_ALLOWED:
        return "not allowed";
    case RP_ABI_MISMATCH:
        return "abi mismatch";
    case RP_IO_ERROR:
        return "io error";
    default:
        return status >= RP_USER_ERROR ? "user error" : rp_status_text(status);
    }
}

static void name_status(rp_command_result *result) {
    snprintf(result->reason, sizeof result->reason, "%s", words_for(result->status));
    for (char *space = result->reason; (space = strchr(space, ' '));)
        *space = '_';
}

void rp_run_game_command(rp_world *world, const rp_command *command, uint32_t *spawn_serial) {
    const rp_component_info *info = &world->game->components[command->id];
    rp_command_result *result =
        rp_buffer_push(rp_memory_of(world), &world->results, sizeof *result);
    *result = (rp_command_result){info->descriptor, command->argument, RP_OK, ""};
    rp_status status = rp_may_run(world, info->id)
                           ? check_arguments(world, info, rp_command_value(command))
                           : RP_FAULT;
    if (!status)
        status = attempt(world, info, command, spawn_serial);
    if (status == RP_OUT_OF_MEMORY)
        rp_fall_short(world);
    result->status = status;
    if (!status) {
        result->reason[0] = '\0';
        rp_boundary(world);
    } else if (status != RP_REJECTED || !result->reason[0]) {
        name_status(result);
    }
}
