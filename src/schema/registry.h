// A game's declarations, checked, sorted by name and indexed.
// Nothing here changes after rp_game_create but the count of references.
#ifndef REPRISE_SCHEMA_REGISTRY_H
#define REPRISE_SCHEMA_REGISTRY_H

#include <reprise/binding.h>
#include <reprise/detail/access.h>
#include <reprise/spec.h>
#include <reprise/swarm.h>

#include "base/map.h"
#include "schema/layout.h"

#include <stdatomic.h>

typedef enum rp_phase { RP_PHASE_FIXED, RP_PHASE_UPDATE, RP_PHASE_LATE, RP_PHASE_COUNT } rp_phase;

enum { RP_NO_ID = 0xFFFF, RP_MAX_ACTOR_TYPES = 0xFFFE, RP_MAX_SYSTEMS = 4096 };
enum { RP_MAX_STAGE_SYSTEMS = 32, RP_MAX_SPECS = 1024 };

enum {
    RP_PLAIN_WRITE = 1,     // An overwrite is a copy: no hook, no native field, nothing to check.
    RP_PLAIN_MEMBERSHIP = 2 // Attachable, with no hook, switch, requirement or native field.
};

typedef struct rp_id_list {
    uint16_t *ids;
    uint32_t count;
} rp_id_list;

// The side columns of a message type, whose own column holds the values of its delayed messages.
// The masks of the last two are no masks, but bounds on when a tile's first message is due.
enum { RP_ENVELOPES, RP_SOONEST, RP_SOONEST_ALWAYS, RP_TIMER_COLUMN_COUNT };

// All that is state of a subsystem, and so the value of its column.
typedef struct rp_subsystem_record {
    uint64_t rank; // Its place in the order of creation, from one. Zero if it does not exist.
    uint64_t first_tick;
} rp_subsystem_record;

extern const rp_type rp_subsystem_record_type;

typedef struct rp_argument_check {
    size_t offset;
    const struct rp_requirement *requirement;
} rp_argument_check;

typedef struct rp_component_info {
    const rp_component *descriptor;
    const char *defaults; // With default texts, and without native bytes.
    uint32_t id;
    uint32_t size;
    uint32_t traits; // RP_PLAIN_ flags.
    rp_storage storage;
    bool has_lifecycle; // It has a hook that is not a tick hook.
    bool has_native;    // It has native fields, `resume` or `deinit`.
    uint64_t name_hash;
    rp_id_list required;
    rp_id_list dependents;
    rp_shape shape;
    rp_layout layout;
    uint32_t side_column_count; // How many columns it has beside its own and its flags.
    // Each of these is for one storage kind.
    uint32_t check_count;
    rp_argument_check *checks;
    uint64_t *subscribers; // A set of components and subsystems.
    struct rp_swarm_info *swarm;
} rp_component_info;

typedef struct rp_actor_part {
    uint32_t id;
    uint32_t size;
    const char *defaults;
} rp_actor_part;

typedef struct rp_actor_info {
    const rp_actor_type *descriptor; // Null for the type of empty actors.
    uint32_t id;
    uint32_t part_count;
    rp_actor_part *parts;
    uint64_t *listed;      // The parts' ids as a set.
    const char *transform; // Null unless the type has defaults of its own for it.
    bool has_lifecycle;
    uint64_t name_hash;
} rp_actor_info;

// Terms with ids in place of descriptors.
typedef struct rp_filter {
    uint32_t count;
    bool include_inactive;
    uint8_t accesses[RP_MAX_SYSTEM_TERMS];
    uint16_t ids[RP_MAX_SYSTEM_TERMS];
} rp_filter;

// What a job may do. For one that is not a system, `descriptor` is null.
typedef struct rp_system_info {
    const rp_system *descriptor;
    const rp_term *terms;
    uint32_t id;
    uint64_t name_hash;
    rp_filter filter;
    uint32_t readable_terms, writable_terms; // A bit for each term that allows that by lookup.
    bool per_row;                            // Its terms give it each row's own values.
    bool looks_up_what_it_writes;
    bool writes_transform;
    bool reads_spatial;
    bool always;
    bool divisible; // Its rows can run on several threads.
} rp_system_info;

struct rp_game {
    rp_allocator allocator;
    atomic_size_t references;
    rp_arena arena;
    rp_rules rules;
    rp_binding binding;
    const struct rp__probe *probes;
    atomic_bool probes_passed; // A cache, so that only a game's first world runs them.

    rp_component_info *components;
    uint32_t component_count;
    uint32_t transform_id;
    uint32_t spatial_id;
    uint32_t input_id;       // Or RP_NO_ID.
    const char *blank_input; // The defaults, for every player.
    rp_id_list messages, swarms, subsystems;
    bool updates_swarms;        // One of them has `update` or `integrate`.
    rp_actor_info *actor_types; // The type of empty actors comes last, and is not counted.
    uint32_t actor_type_count;
    rp_system_info *systems;
    uint32_t system_count;
    const rp_spec **specs;
    uint32_t spec_count;

    rp_id_list schedule[RP_PHASE_COUNT];  // Systems; RP_NO_ID is a sync point.
    uint8_t *stage_sizes[RP_PHASE_COUNT]; // By place in the schedule. Zero inside a stage.
    rp_id_list hooked[RP_PHASE_COUNT];    // The components with that phase's tick hook.
    rp_id_list parallel[RP_PHASE_COUNT];  // Those with its parallel hook.
    // Sets of components, each of `set_words` words.
    uint32_t set_words;
    uint64_t *hooked_set[RP_PHASE_COUNT];
    uint64_t *parallel_set[RP_PHASE_COUNT];
    uint64_t *listening_set; // Those with `on_message`.
    uint64_t *notified_set;  // Those with a hook of reprise/hooks.h.
    uint64_t *lifecycle_set;
    uint64_t *attached_set; // All that can be on an actor, bar the transform.
    bool has_lifecycle;
    bool has_former_names; // Of types other than actor types.

    rp_map ids; // From the address of a component or an actor type.
    rp_map types_by_name_hash;
    rp_map default_texts; // From a string's hash to its text.
};

// Null if the game does not know the component.
static inline const rp_component_info *rp_game_component_info(const rp_game *game,
                                                              const rp_component *component) {
    const rp_map_entry *entry = rp_map_find(&game->ids, (uintptr_t)component);
    return entry ? &game->components[entry->number] : NULL;
}

// A null `type` is that of empty actors.
static inline const rp_actor_info *rp_game_actor_info(const rp_game *game,
                                                      const rp_actor_type *type) {
    if (!type)
        return &game->actor_types[game->actor_type_count];
    const rp_map_entry *entry = rp_map_find(&game->ids, (uintptr_t)type);
    return entry ? &game->actor_types[entry->number] : NULL;
}

static inline rp_tick_hook *rp_tick_hook_of(const rp_component *component, rp_phase phase) {
    return phase == RP_PHASE_FIXED    ? component->fixed_update
           : phase == RP_PHASE_UPDATE ? component->update
                                      : component->late_update;
}

static inline rp_parallel_hook *rp_parallel_hook_of(const rp_component *component, rp_phase phase) {
    return phase == RP_PHASE_FIXED    ? component->parallel_fixed_update
           : phase == RP_PHASE_UPDATE ? component->parallel_update
                                      : component->parallel_late_update;
}

static inline bool rp_is_on_actors(rp_storage storage) {
    return storage <= RP_STORAGE_MANDATORY;
}

// Null unless the game has the type, and it is of that kind.
static inline const rp_component_info *
rp_game_info_of_kind(const rp_game *game, const rp_component *type, rp_storage storage) {
    const rp_component_info *info = rp_game_component_info(game, type);
    return info && info->storage == storage ? info : NULL;
}

static inline bool rp_access_writes(uint32_t access) {
    return access == RP_ACCESS_WRITE || access == RP_ACCESS_WRITE_OPTIONAL;
}

static inline bool rp_access_has_value(uint32_t access) {
    return access <= RP_ACCESS_WRITE_OPTIONAL;
}

// Checks `terms`. The error's message completes a sentence such as `system "drift" `.
rp_status rp_filter_build(const rp_game *game, const rp_term *terms, uint32_t max_count,
                          rp_filter *filter, rp_error *error);

// The type that has `name` in its `.was`, or null.
const rp_component *rp_game_renamed_component(const rp_game *game, const char *name);

// The actor type that has that name, or has it in its `.was`. Null if there is none.
const rp_actor_type *rp_game_actor_type_ever_called(const rp_game *game, const char *name);

void rp_game_retain(rp_game *game);

// Gives RP_INEXACT_ARITHMETIC if this thread, or the way that a file of the game was compiled,
// would change the results of floats.
rp_status rp_game_check_arithmetic(rp_game *game, rp_error *error);

#endif
