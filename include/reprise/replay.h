// Replays: a run as a file. It holds the start, and each tick's time step, input, game commands and
// hash, with keyframes for seeking. These calls are for the host, between ticks, and are in
// Reprise::content.
#ifndef REPRISE_REPLAY_H
#define REPRISE_REPLAY_H

#include <reprise/save.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// For rp_record_begin.
typedef struct rp_record_options {
    /// Ticks from one keyframe to the next. Zero spaces them by the work done since the last, so
    /// that they take a small share of the run at any size of world. The end gets one too.
    /// UINT64_MAX means none but the start.
    uint64_t keyframe_ticks;
} rp_record_options;

/// Replaces the file with a replay that starts at the world's present state. Each step then adds
/// its tick: the time step, input and commands have reached the operating system before the tick
/// runs, and the hash when the step returns. Until the end, input, game commands and steps are the
/// host's only ways to change the world: any other write gives RP_NOT_ALLOWED. A fork is not
/// recorded. `options` may be null.
RP_API rp_status rp_record_begin(rp_world *world, const char *path,
                                 const rp_record_options *options);

/// Marks the replay as whole, closes it, and lets the host write again. Returns what
/// rp_record_status would, or a failure of its own. Destroying the world also ends a recording.
RP_API rp_status rp_record_end(rp_world *world);

/// Whether a recording has begun and not ended.
RP_API bool rp_recording(const rp_world *world);

/// RP_OK, or why the recording has failed, such as RP_IO_ERROR for a full disk. A failure is logged
/// once and does not affect the steps. The file then plays up to its last complete tick.
RP_API rp_status rp_record_status(rp_world *world);

/// An open replay. It plays into any world of its game. One thread at a time may use it.
typedef struct rp_replay rp_replay;

/// For rp_replay_open.
typedef struct rp_replay_options {
    rp_allocator allocator;
    /// Refuse a tick that would run more fixed steps than this. Zero means 1,024.
    uint32_t max_fixed_steps;
    /// For the file, its input and commands, and each keyframe. Losses are reported by the first
    /// seek or step, and by each load of a keyframe.
    rp_load_options load;
} rp_replay_options;

/// Reads a replay and checks all of its checksums. One whose end is missing opens as cut short; one
/// that is damaged or newer is refused. `options` and `error` may be null. Returns null on failure.
RP_API rp_replay *rp_replay_open(rp_game *game, const char *path, const rp_replay_options *options,
                                 rp_error *error);

/// The same for bytes, which are copied.
RP_API rp_replay *rp_replay_open_bytes(rp_game *game, const void *bytes, size_t size_bytes,
                                       const rp_replay_options *options, rp_error *error);

/// Frees the replay. Null is ignored.
RP_API void rp_replay_close(rp_replay *replay);

/// What a replay holds.
typedef struct rp_replay_info {
    uint64_t first_tick; ///< The start's number. The first tick that is played is the next one.
    uint64_t last_tick;  ///< The last that is complete.
    bool cut_short;      ///< The recording never ended: its process died, or its disk was full.
    /// It was cut short, and the tick after the last may have been running. A tick with the time
    /// step, input and commands of the one before leaves no mark until it ends, so this can also
    /// be set by a process that died between two ticks.
    bool has_unfinished_tick;
    /// The ticks that have a keyframe, ascending. The first is the start.
    const uint64_t *keyframes;
    size_t keyframe_count;
    /// The recorded world's options that are not state. Give them to a world that is to play it.
    rp_fault_policy fault_policy;
    uint32_t max_actors;
} rp_replay_info;

/// Describes the replay. The result lasts until it is closed.
RP_API const rp_replay_info *rp_replay_get_info(const rp_replay *replay);

/// The recorded hash after `tick`, or zero if that is not from the first tick to the last.
RP_API uint64_t rp_replay_hash(const rp_replay *replay, uint64_t tick);

/// Puts the world into its state after `tick`: loads the last keyframe at or before it, as
/// rp_world_load would, and plays the ticks from there. So a keyframe's own tick gives the state as
/// it was recorded. Returns RP_DIVERGED if the world has got there but a hash on the way differed;
/// the message names the first. RP_OUT_OF_BOUNDS if the replay does not have the tick.
RP_API rp_status rp_replay_seek(rp_replay *replay, rp_world *world, uint64_t tick);

/// Plays the tick after the world's, with the recorded input and commands in place of any that were
/// waiting. Returns RP_DIVERGED if it ran and the hash is not the recorded one, RP_OUT_OF_BOUNDS if
/// the replay does not have it, and otherwise what the step did: a recorded fault gives RP_FAULT.
RP_API rp_status rp_replay_step(rp_replay *replay, rp_world *world);

/// Plays the unfinished tick in a world that is at the last complete one, so that a crash or a
/// fault in it happens again. It has no hash to compare. Returns RP_OUT_OF_BOUNDS if there is none
/// or the world is at another tick, and otherwise what the step did.
RP_API rp_status rp_replay_step_unfinished(rp_replay *replay, rp_world *world);

RP_END_DECLARATIONS

#endif
