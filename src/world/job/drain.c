// What jobs' commands need before they can wait in the queue like any others.
// A provisional handle is a row and a count of that row's spawns, so it is the same however the
// rows were divided. Those of one job come in ascending order.
#include "world/calls.h"
#include "world/cues.h"
#include "world/job/job.h"
#include "world/observer.h"
#include "world/slots.h"
#include "world/templates.h"
#include "world/trail.h"

typedef struct translation {
    rp_actor provisional, real;
} translation;

static inline void translate(void *context, const rp_shape *leaf, char *value) {
    const rp_buffer *spawns = context;
    const translation *table = (const void *)spawns->bytes;
    size_t count = spawns->size / sizeof *table, low = 0;
    rp_actor actor;
    (void)leaf;
    memcpy(&actor, value, sizeof actor);
    if (!(actor.index & RP_PROVISIONAL_BIT) || !count)
        return;
    if (rp_actor_equal(table[count - 1].provisional, actor)) {
        memcpy(value, &table[count - 1].real, sizeof actor);
        return;
    }
    for (size_t high = count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (table[middle].provisional.index < actor.index)
            low = middle + 1;
        else
            high = middle;
    }
    low += (actor.stamp - table[low].provisional.stamp) & RP__GENERATION_MASK;
    if (low < count && rp_actor_equal(table[low].provisional, actor))
        memcpy(value, &table[low].real, sizeof actor);
}

static rp_actor reserve(rp_world *world, const rp_command *command) {
    const rp_actor_info *type = &world->game->actor_types[command->id];
    translation *entry = rp_buffer_push(rp_memory_of(world), &world->job_spawns, sizeof *entry);
    rp_status status = !entry                          ? rp_out_of_memory(world)
                       : rp_has_open_slot(world, type) ? RP_OK
                                                       : rp_prepare_slots(world, type, 1);
    rp_actor real = status ? RP_NULL_ACTOR : rp_reserve(world, type);
    if (status)
        rp_report_failure(world, status, command->origin);
    if (entry)
        *entry = (translation){command->actor, real};
    return real;
}

static void raise_fault(rp_world *world, const rp_command *command) {
    rp_caller caller = rp_enter(world, command->origin >> 16, command->origin & 0xFFFF, RP_NO_SLOT);
    rp_raise(world, command->actor, rp_command_value(command));
    rp_leave(world, caller);
    world->profile.tallies.size = 0; // None of the game's code ran.
}

// A command can only mention spawns that came before it, so one pass is enough.
// Returns whether the command stays in the queue.
static RP__ALWAYS_INLINE bool settle(rp_world *world, rp_command *command) {
    if (command->operation == RP_SPAWN) {
        command->actor = reserve(world, command);
        return true;
    }
    if (world->job_spawns.size) {
        translate(&world->job_spawns, NULL, (char *)&command->actor);
        const rp_shape *shape = command->operation == RP_PUT
                                    ? &world->game->components[command->id].shape
                                    : rp_command_shape(world->game, command);
        if (shape && (shape->holds & RP_HOLDS_ACTOR))
            rp_shape_visit(shape, rp_command_value(command), RP_HOLDS_ACTOR, translate,
                           &world->job_spawns);
    }
    if (command->operation == RP_FAULTED)
        raise_fault(world, command);
    else if (command->operation == RP_EMIT)
        rp_keep_cue(world, command);
    else if (command->operation == RP_NOTE)
        rp_keep_note(world, command);
    else if (command->operation == RP_JUMP)
        rp_keep_jump(world, command);
    else
        return true;
    return false;
}

// The queue keeps room for the `spare_bytes` that are still to be drained.
static void expand(rp_world *world, const rp_command *command, size_t spare_bytes) {
    const rp_string *value = (const void *)rp_command_value(command);
    translation *entry = rp_buffer_push(rp_memory_of(world), &world->job_spawns, sizeof *entry);
    rp_status status =
        entry ? rp_queue_copy(world, value[0], value[1], command->origin, spare_bytes, &entry->real)
              : rp_out_of_memory(world);
    if (entry)
        entry->provisional = command->actor;
    if (status)
        rp_report_failure(world, status, command->origin);
}

// A copy of a prefab is longer than the command for it, so the rest waits elsewhere meanwhile.
static void drain_with_copies(rp_world *world, uint32_t origin) {
    const rp_buffer *rest = &world->templates.undrained;
    RP_EACH_COMMAND (command, rest, 0) {
        if (command->origin != origin)
            world->job_spawns.size = 0;
        origin = command->origin;
        if (command->operation == RP_INSTANTIATE)
            expand(world, command, rest->size - (size_t)((char *)command - rest->bytes));
        else if (settle(world, command))
            rp_buffer_append(rp_memory_of(world), &world->queue, command,
                             rp_command_bytes(command));
    }
}

void rp_drain(rp_world *world, size_t from) {
    rp_buffer *queue = &world->queue, *rest = &world->templates.undrained;
    size_t kept = from;
    uint32_t origin = 0;
    rest->size = 0;
    for (size_t offset = from, size; offset < queue->size; offset += size) {
        rp_command *command = (void *)(queue->bytes + offset);
        size = rp_command_bytes(command);
        if (command->operation == RP_INSTANTIATE) {
            if (!rp_buffer_append(rp_memory_of(world), rest, command, queue->size - offset))
                rp_report_failure(world, rp_out_of_memory(world), command->origin);
            break;
        }
        if (command->origin != origin)
            world->job_spawns.size = 0;
        origin = command->origin;
        if (!settle(world, command))
            continue;
        if (kept != offset)
            memmove(queue->bytes + kept, command, size);
        kept += size;
    }
    queue->size = kept;
    drain_with_copies(world, origin);
}
