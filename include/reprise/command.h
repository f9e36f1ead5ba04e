// The ways into a running game: each player's input, game commands, and a tool's tweaks.
// The host gives them between ticks, and they wait, as part of the world's state, for the next one.
#ifndef REPRISE_COMMAND_H
#define REPRISE_COMMAND_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// Players are numbered from zero to one below this.
#define RP_MAX_PLAYERS 64

/// Gives `player` this input in the next tick. One who is given none gets the defaults.
#define rp_give_input(world, player, T, ...)                                                       \
    (RP__ASSERT_KIND(T, INPUT, "input"),                                                           \
     rp_input_give(world, player, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))

/// The player's input in the running tick, or else in the last one. Never null.
#define rp_input(world, player, T)                                                                 \
    (RP__ASSERT_KIND(T, INPUT, "input"),                                                           \
     (const T *)rp_input_read(world, player, RP_COMPONENT_OF(T)))
#define rp_job_input(job, player, T)                                                               \
    (RP__ASSERT_KIND(T, INPUT, "input"),                                                           \
     (const T *)rp_job_input_read(job, player, RP_COMPONENT_OF(T)))

/// rp_give_input by descriptor. `size_bytes` must be the size of the input's type.
RP_API rp_status rp_input_give(rp_world *world, uint32_t player, const rp_component *input,
                               const void *value, size_t size_bytes);
/// rp_input and rp_job_input by descriptor. Null if `input` is not the game's.
RP_API const void *rp_input_read(const rp_world *world, uint32_t player, const rp_component *input);
RP_API const void *rp_job_input_read(rp_job *job, uint32_t player, const rp_component *input);

/// The game's input type, or null if it declares none.
RP_API const rp_component *rp_game_input(const rp_game *game);

/// An argument that must be an actor with a certain component.
typedef struct rp_requirement {
    const char *path;
    const rp_component *component;
    const char *reason; ///< For the rejection. Null means "not_present".
} rp_requirement;

/// What a declaration with RP_STORAGE_COMMAND has beside the type of its arguments.
typedef struct rp_command_rules {
    /// Returns RP_OK, or any other status to reject the command: see rp_reject.
    rp_status (*run)(const void *arguments, rp_world *world, uint32_t player);
    const rp_requirement *required; ///< Ends with an entry whose path is null.
    bool overfull_; ///< The macro was given more of those than it holds. Leave it false.
} rp_command_rules;

/// Issues a command in the name of `player`. Commands run at the start of the next tick, in the
/// order of issue. RP_OK says only that it is waiting: rp_world_result tells how it went.
#define rp_issue(world, player, T, ...)                                                            \
    (RP__ASSERT_KIND(T, COMMAND, "a command"),                                                     \
     rp_command_issue(world, player, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))

/// rp_issue by descriptor. `size_bytes` must be the size of the command's type.
RP_API rp_status rp_command_issue(rp_world *world, uint32_t player, const rp_component *command,
                                  const void *arguments, size_t size_bytes);

/// The same by name. `arguments` is a JSON object in the manner of a scene, with actors given by
/// id; what it leaves out keeps its default, and null or "" leaves out everything. Returns
/// RP_UNKNOWN_COMMAND, or RP_BAD_INPUT with every error in rp_world_error. In Reprise::content.
RP_API rp_status rp_issue_json(rp_world *world, uint32_t player, const char *command,
                               const char *arguments);

/// A tool's edit of a running game. It waits like a command, so a recording holds it, and then sets
/// the field, or logs that it has gone. With a null actor `component` names a resource. Returns
/// RP_NOT_ALLOWED for a field that is, or lies in, a state, transient, hidden or read-only one, and
/// RP_OUT_OF_BOUNDS for a number outside its field's `range`.
RP_API rp_status rp_issue_tweak(rp_world *world, rp_actor actor, const char *component,
                                const char *path, const rp_type *type, const void *value,
                                size_t size_bytes);

/// `return rp_reject(world, "too_far");` ends a command and takes back all that it did.
RP_API rp_status rp_reject(rp_world *world, const char *reason);

/// How a game command went.
typedef struct rp_command_result {
    const rp_component *command;
    uint32_t player;
    /// RP_OK; RP_REJECTED; RP_NOT_IN_WORLD if an argument was a dead actor; RP_OUT_OF_BOUNDS if one
    /// was outside its range; RP_FAULT; or whatever else the command returned.
    rp_status status;
    /// Empty on success. Otherwise the command's own code, or the status in the manner of
    /// "not_in_world".
    char reason[64];
} rp_command_result;

/// How command number `index` of the last step went, or null past the last. It lasts until the next
/// step or restore.
RP_API const rp_command_result *rp_world_result(const rp_world *world, size_t index);

/// Lets the `bot` of the game's rules, if it has one, play the next tick for every player.
RP_API rp_status rp_world_run_bots(rp_world *world);

RP_END_DECLARATIONS

#endif
