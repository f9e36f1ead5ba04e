// The stages of making a game, which share a builder.
#ifndef REPRISE_SCHEMA_BUILDER_H
#define REPRISE_SCHEMA_BUILDER_H

#include "schema/registry.h"

// What the kinds of named declaration have in common.
typedef struct rp_named {
    const void *descriptor;
    const char *name;
    const char *file;
} rp_named;

typedef struct rp_builder {
    rp_game *game;
    rp_error *error;
    rp_map seen; // The descriptors' addresses.
    // Arrays of rp_named. Once gathered, each is sorted by name.
    rp_buffer components;
    rp_buffer actor_types;
    rp_buffer systems;
    rp_buffer specs;
} rp_builder;

static inline uint32_t rp_named_count(const rp_buffer *list) {
    return (uint32_t)(list->size / sizeof(rp_named));
}

static inline rp_named *rp_named_at(const rp_buffer *list, uint32_t index) {
    return (rp_named *)(void *)list->bytes + index;
}

// Zeroed memory that lasts as long as the game, or null with the error set.
void *rp_builder_allocate(rp_builder *builder, size_t size_bytes);
rp_status rp_builder_out_of_memory(rp_builder *builder);

// Fails with RP_BAD_DECLARATION and a message that begins with `file`, if there is one.
rp_status rp_builder_refuse(rp_builder *builder, const char *file, const char *format, ...)
    RP_PRINTF(3);

// The same, with a message that goes on from such words as `command "collect" `.
rp_status rp_builder_refuse_type(rp_builder *builder, const rp_component_info *info,
                                 const char *format, ...) RP_PRINTF(3);

// Checks `info->terms`, and works out the rest of `info` from them and from `per_row`. The error
// is as for rp_filter_build.
rp_status rp_describe_job(const rp_game *game, rp_system_info *info, rp_error *error);

// Remembers `text` as a default, and gives its hash.
rp_status rp_builder_keep_text(rp_builder *builder, const char *text, uint64_t *hash);

// In this order.
rp_status rp_builder_gather(rp_builder *builder, const rp_game_options *options);
rp_status rp_builder_describe_components(rp_builder *builder);
rp_status rp_builder_describe_actor_types(rp_builder *builder);
rp_status rp_builder_describe_gameplay(rp_builder *builder);
rp_status rp_builder_describe_systems(rp_builder *builder);

// Parts of the last two.
rp_status rp_builder_describe_swarm(rp_builder *builder, rp_component_info *info);
rp_status rp_builder_find_stages(rp_builder *builder, rp_phase phase);

const rp_system *const *rp_rules_systems(const rp_rules *rules, rp_phase phase);

#endif
