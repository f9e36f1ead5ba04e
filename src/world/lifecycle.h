// When the hooks that are not tick hooks run. Each pass goes tile by tile, then component by
// component in the actor type's order, then lane by lane; teardown reverses the components.
#ifndef REPRISE_WORLD_LIFECYCLE_H
#define REPRISE_WORLD_LIFECYCLE_H

#include "world/calls.h"

typedef enum rp_wake_mode {
    RP_WAKE_ALL_OR_NONE, // A host's call: a failure removes all new actors, and is returned.
    RP_WAKE_EACH_SPAWN   // A commit: a failure removes the actors of its own spawn, and is logged.
} rp_wake_mode;

// Runs `resume` and `awake` for all that awaits them. `culprit` may be null.
rp_status rp_wake(rp_world *world, rp_wake_mode mode, const rp_scene_view **culprit);

// The same during a commit, for one instance, or for all of the actor's if `id` is RP_NO_ID.
void rp_wake_early(rp_world *world, uint32_t slot, uint32_t id);

// If the running commit has spawned the actor as part of a copy of a definition, removes that copy.
void rp_abandon_copy(rp_world *world, rp_actor actor);

// Runs `on_disable` in the toggled tiles, and `on_enable` too if `enable`.
void rp_settle_toggled(rp_world *world, bool enable);

// Runs every `start` that is due, and then every `on_enable`.
void rp_settle(rp_world *world);

void rp_destroy_instance(rp_world *world, const rp_component_info *info, uint32_t slot);

// Whether rp_free_slot is all that the actor's death needs.
static inline bool rp_dies_quietly(const rp_world *world, uint32_t slot) {
    const uint64_t *columns = rp_store_tile_set(&world->store, slot >> 6);
    uint64_t hooked = 0;
    for (uint32_t word = 0; word < world->game->set_words; word++)
        hooked |= columns[word] & world->game->lifecycle_set[word];
    return !hooked && !world->options.strict && !rp_engine_has(world, RP_LINKS, slot);
}

// `origin` is the code that asked for it.
void rp_destroy_tree(rp_world *world, uint32_t root, uint32_t origin);

// Calls `suspend`, `resume` or `deinit` for the instances of one block that have had `awake`.
// It does not count as a write to the block.
void rp_call_block(rp_world *world, const rp_component_info *info, uint32_t tile,
                   rp_callback callback);

// Calls any hook of the common signature, or `suspend` or `deinit`, if the component has it.
void rp_call(rp_world *world, const rp_component_info *info, uint32_t slot, rp_callback callback);

#endif
