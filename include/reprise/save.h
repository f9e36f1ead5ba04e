// Saves: a world as a portable, compressed and checksummed file that carries its schema.
// A save loads by name into a game that has changed since. These calls are for the host, between
// ticks.
#ifndef REPRISE_SAVE_H
#define REPRISE_SAVE_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// For whatever loads a save, a part or a keyframe.
typedef struct rp_load_options {
    /// The file name for messages. By default it is the path, or "save" for bytes.
    const char *name;
    /// Gets a line for each thing that the game has no place for, or that had to be changed. By
    /// default those are warnings in the world's log.
    void (*report)(void *context, const char *loss);
    void *context;
    bool refuse_losses; ///< After reporting them, give RP_WOULD_LOSE_DATA and load nothing.
    /// Let the types and systems that faults had disabled run again, as after a patch of the game.
    bool clear_faults;
    /// Refuse a file that is larger than this once it is decompressed. Zero means 2 GiB.
    uint64_t max_bytes;
} rp_load_options;

/// Saves all of the world's state, and replaces the file atomically. Every instance gets `suspend`
/// before, and `resume` after.
RP_API rp_status rp_world_save(rp_world *world, const char *path);

/// Puts the world into a save's state, as rp_world_restore would. If the game is unchanged, the run
/// goes on exactly as the saved one would have. A damaged, truncated or newer file is refused, and
/// the world is then unchanged. So it is on any other failure but RP_FAULT from a subsystem's
/// `init`, which runs once the state is in place. `options` may be null.
RP_API rp_status rp_world_load(rp_world *world, const char *path, const rp_load_options *options);

/// The same two in memory. `*bytes` is null on failure, and is otherwise given back with
/// `rp_release(rp_world_allocator(world), *bytes, *size_bytes)`.
RP_API rp_status rp_world_save_bytes(rp_world *world, void **bytes, size_t *size_bytes);
RP_API rp_status rp_world_load_bytes(rp_world *world, const void *bytes, size_t size_bytes,
                                     const rp_load_options *options);

/// Some of a world, to be carried into another.
typedef struct rp_part {
    /// An actor, with its descendants, their possessions and the messages that are on their way to
    /// them. Other changes that are still queued stay behind. It may be null.
    rp_actor root;
    const rp_component *const *resources; ///< Ends with null.
    /// In place of a root: all actors of this scene, each as a root would be.
    const char *scene;
} rp_part;

/// Saves a part alone, `state` included. References out of it are kept as ids.
RP_API rp_status rp_part_save(rp_world *world, const rp_part *part, const char *path);

/// Adds the part's actors to a world, and overwrites its resources. The actors go on where they
/// left off: they get `resume`, and not `awake` or `start` again. They keep their scenes, and their
/// ids, under a prefix such as "2/" if one is in use. `*root` is the first actor. `root` and
/// `options` may be null. On failure the world is unchanged.
RP_API rp_status rp_part_load(rp_world *world, const char *path, const rp_load_options *options,
                              rp_actor *root);

/// The same two in memory, as for a whole world.
RP_API rp_status rp_part_save_bytes(rp_world *world, const rp_part *part, void **bytes,
                                    size_t *size_bytes);
RP_API rp_status rp_part_load_bytes(rp_world *world, const void *bytes, size_t size_bytes,
                                    const rp_load_options *options, rp_actor *root);

// A `migrate` hook gets a value as an older version of its type had it. A path is such as `hp`,
// `state.heat`, `bag.count`, `bag.items[2].name` or `target.value`. Reading one that the old value
// does not have, or as something that it is not, fails the load. A field that a hook has read is
// not reported as lost. The hook also gets the values in queued commands, delayed messages and
// swarms, but a queued change of a single field is dropped and reported.

/// The `version` that the type had.
RP_API uint32_t rp_old_version(const rp_old_value *old);
/// Whether the old value has anything at `path`.
RP_API bool rp_old_has(const rp_old_value *old, const char *path);

/// Each reads any number, bool or enum. An integer is rounded toward zero.
RP_API int64_t rp_old_integer(const rp_old_value *old, const char *path);
RP_API double rp_old_number(const rp_old_value *old, const char *path);

/// A string, an asset's path, or the name of an enum's case. It lasts until the hook returns.
RP_API const char *rp_old_text(const rp_old_value *old, const char *path);
/// The actor that a handle referred to, or null.
RP_API rp_actor rp_old_actor(const rp_old_value *old, const char *path);

/// A string for the new value.
RP_API rp_string rp_old_intern(const rp_old_value *old, const char *text);

RP_END_DECLARATIONS

#endif
