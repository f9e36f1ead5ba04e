// Structural changes. Each is a command, whether the host makes it at once or it waits in the
// queue, so one piece of code checks it and one applies it.
#ifndef REPRISE_WORLD_COMMANDS_H
#define REPRISE_WORLD_COMMANDS_H

#include "world/world.h"

// These numbers are in hashes and in files, so a new one goes at the end.
typedef enum rp_operation {
    RP_SPAWN, // id: the actor type. argument: an rp_company. value, if any: its scene.
    RP_DESPAWN,
    RP_ADD, // id: the component, as in the next four.
    RP_PUT, // value: the component's.
    RP_REMOVE,
    RP_SET,        // argument: the offset. value: the field's, and then its path for `on_changed`.
    RP_SWITCH,     // argument: enabled.
    RP_SET_PARENT, // value: the parent. argument: whether to keep the global pose.
    RP_SET_ACTIVE, // argument: active.
    RP_SET_LAYER,  // argument: the layer.
    RP_PRESENT,    // id: the layer. argument: presented. It has no actor.
    RP_SET_NAME,   // value: a string, as in the next two.
    RP_TAG,
    RP_UNTAG,
    RP_POSSESS, // value: the pawn.
    RP_PAUSE,   // argument: paused. It has no actor.
    RP_REFUSED, // A job's call that can only fail. id: the component. argument: the status.
    // The id of these is a declared type. Any value is one of it.
    RP_POST, // See messages.h, for this and the next.
    RP_CANCEL,
    RP_SPAWN_ROW,
    RP_RETIRE_ROW, // argument: the row.
    RP_GIVE_INPUT, // argument: the player, as in the next. Both are only in the intake.
    RP_ISSUE,
    // These two leave a job's commands at the drain.
    RP_EMIT,
    RP_FAULTED,       // It has no type. value: the reason.
    RP_INSTANTIATE,   // The drain expands it. value: the definition's name and the scene.
    RP_SET_SCENE,     // value: a scene, as in the next two, which have no actor.
    RP_PRESENT_SCENE, // argument: presented.
    RP_CLOSE_SCENE,
    RP_SET_ID,       // value: a string.
    RP_PUT_RESOURCE, // id: the resource. actor: the first of its scene, if any. See scenes.h.
    RP_NOTE,         // It leaves a job's commands at the drain. See observer.h.
    RP_JUMP,         // So does this. See trail.h. argument: the lane.
    RP_TWEAK         // As RP_SET, but only in the intake. With no actor it is for a resource.
} rp_operation;

// The actors of one call stand or fall together. One that heads a copy of a definition leads it,
// and there the components that their types do not list count too.
typedef enum rp_company { RP_ALONE, RP_LEADS, RP_FOLLOWS, RP_HEADS } rp_company;

// In a queue, the value and the path follow, padded to 8 bytes.
typedef struct rp_command {
    uint8_t operation;
    uint8_t path_bytes; // With the terminator.
    uint16_t id;
    uint32_t origin;
    rp_actor actor;
    uint32_t argument;
    uint32_t value_bytes;
} rp_command;

static inline bool rp_concerns_component(const rp_command *command) {
    return (command->operation >= RP_ADD && command->operation <= RP_SWITCH) ||
           command->operation == RP_REFUSED;
}

static inline bool rp_concerns_type(const rp_command *command) {
    return rp_concerns_component(command) ||
           (command->operation >= RP_POST && command->operation <= RP_EMIT) ||
           command->operation == RP_PUT_RESOURCE || command->operation == RP_TWEAK;
}

static inline bool rp_sets_field(const rp_command *command) {
    return command->operation == RP_SET || command->operation == RP_TWEAK;
}

static inline size_t rp_command_bytes(const rp_command *command) {
    return sizeof *command +
           ((command->value_bytes + command->path_bytes + (size_t)7) & ~(size_t)7);
}

static inline rp_command *rp_command_at(const rp_buffer *queue, size_t offset) {
    return offset < queue->size ? (rp_command *)(void *)(queue->bytes + offset) : NULL;
}

static inline rp_command *rp_command_after(const rp_buffer *queue, const rp_command *command) {
    return rp_command_at(queue, (size_t)((const char *)command - queue->bytes) +
                                    rp_command_bytes(command));
}

static inline char *rp_command_value(const rp_command *command) {
    return (char *)(command + 1);
}

static inline rp_string rp_scene_of_spawn(const rp_command *spawn) {
    return spawn->value_bytes ? *(const rp_string *)(const void *)(spawn + 1)
                              : (rp_string){.hash = 0};
}

// The queue must not grow during the loop.
#define RP_EACH_COMMAND(command, queue, from)                                                      \
    for (rp_command *command = rp_command_at(queue, from); command;                                \
         command = rp_command_after(queue, command))

// The shape of a queued command's value, or null if it has none or is a list's count.
const rp_shape *rp_command_shape(const rp_game *game, const rp_command *command);

// Member by member: one wide load of a struct that was just built stalls the processor.
static RP__ALWAYS_INLINE void rp_command_write(rp_command *queued, const rp_command *command) {
    queued->operation = command->operation;
    queued->path_bytes = command->path_bytes;
    queued->id = command->id;
    queued->origin = command->origin;
    queued->actor = rp__passed(command->actor);
    queued->argument = command->argument;
    queued->value_bytes = command->value_bytes;
}

// Appends the command with its value, without native bytes. `path` is read only if path_bytes says
// so. Returns false if memory ran out.
static RP__ALWAYS_INLINE bool rp_command_append(const rp_world *world, rp_buffer *queue,
                                                const rp_command *command, const void *value,
                                                const char *path) {
    rp_command *queued = rp_buffer_push(rp_memory_of(world), queue, rp_command_bytes(command));
    if (!queued)
        return false;
    rp_command_write(queued, command);
    char *copy = rp_command_value(queued);
    if (value)
        rp_copy_value(copy, value, command->value_bytes);
    if (command->operation == RP_PUT && world->game->components[command->id].has_native)
        rp_shape_clear_native(&world->game->components[command->id].shape, copy);
    if (path && command->path_bytes) {
        memcpy(copy + command->value_bytes, path, command->path_bytes - 1u);
        copy[command->value_bytes + command->path_bytes - 1] = '\0';
    }
    return true;
}

// Checks the command, and then queues it or applies it with its hooks.
rp_status rp_submit(rp_world *world, rp_command *command, const void *value);

// Whether a change to the actor would commit at once, with nothing queued that bears on it.
static inline bool rp_commits_directly(const rp_world *world, rp_actor actor) {
    return !world->deferring && !world->pending && rp_alive(world, actor);
}

// Takes the next slot for a queued spawn, after rp_prepare_slots.
rp_actor rp_reserve(rp_world *world, const rp_actor_info *type);

// While the journal is open, this comes first. Returns false if memory ran out.
bool rp_journal_reservation(rp_world *world, const rp_actor_info *type);

// Something that is destroyed in the commit that created it still gets `awake` and `on_destroy`,
// as it would if both had happened at once. For a despawn or a remove that is about to be applied.
void rp_wake_if_doomed(rp_world *world, const rp_command *command);

// Commits the queue, starts and enables what is due, and delivers messages. Returns the first
// command's failure.
rp_status rp_commit(rp_world *world);

static inline void rp_boundary(rp_world *world) {
    if ((world->queue.size || world->unsettled.count || world->chores) && !world->state.stopped)
        rp_commit(world);
}

#define RP_UNKNOWN_ORIGIN UINT32_MAX

// Logs the world's error as the failure of something that `origin` queued.
void rp_report_failure(rp_world *world, rp_status status, uint32_t origin);

// Counts a command that has just been refused with RP_NOT_IN_WORLD.
void rp_report_drop(rp_world *world, const rp_command *command);

// Whether the command can be applied to the world as it is, or as it will be if `projected`.
rp_status rp_check(rp_world *world, const rp_command *command, const void *value, bool projected);

// Applies a command that has passed that check, short of `awake`, `start` and `on_enable`.
rp_status rp_apply(rp_world *world, const rp_command *command, const void *value);

// For living actors; the pawn may be null.
rp_status rp_apply_possession(rp_world *world, rp_actor controller, rp_actor pawn);

// The second actor of a command that has two, and otherwise null.
static inline rp_actor rp_other_actor(const rp_command *command, const void *value) {
    return command->operation == RP_SET_PARENT || command->operation == RP_POSSESS
               ? *(const rp_actor *)value
               : RP_NULL_ACTOR;
}

// Refuses the command because that actor is not in the world.
rp_status rp_refuse_other(rp_world *world, const rp_command *command, rp_actor other);

// Refuses the command with `status`.
rp_status rp_refuse_command(rp_world *world, const rp_command *command, rp_status status);

#endif
