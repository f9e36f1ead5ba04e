// A catalogue is a game's schema as a file carries it, matched by name with the game that reads it.
// The rest of the file refers to types by their places in it, which were the writer's ids.
#ifndef REPRISE_ARCHIVE_CATALOGUE_H
#define REPRISE_ARCHIVE_CATALOGUE_H

#include <reprise/save.h>
#include <reprise/service.h>

#include "archive/wire.h"
#include "schema/registry.h"

// A node of a type as it was written. Its values are packed: see rp_shape.
typedef struct rp_stored {
    const char *name; // Of the field. Null for a root or an element.
    rp_kind kind;
    uint32_t size, offset; // Packed. The offset is within the parent; an element has its first.
    uint32_t capacity;     // Zero unless it has elements.
    uint32_t child_count;
    struct rp_stored *children;
    uint32_t case_count;
    rp_enum_case *cases; // In the order of their values.

    // For a root or a field: where its values go, or null, and how far that lies from where its
    // parent's go. A field that has moved out of `state` lies before that.
    const rp_shape *target;
    int64_t target_offset;
    bool verbatim;             // Its packed bytes are the target's own.
    bool consulted;            // A `migrate` hook has read it.
    uint64_t dropped, altered; // How many of its values have been.
} rp_stored;

// The first two say which of a component's masks follow that of its instances.
enum { RP_STORED_LIFECYCLE = 1, RP_STORED_SWITCH = 2, RP_STORED_LAZY = 4, RP_STORED_TRAITS = 7 };

static inline uint32_t rp_traits_of(const rp_component_info *info) {
    const rp_component *type = info->descriptor;
    return (info->has_lifecycle ? RP_STORED_LIFECYCLE : 0u) |
           (type->can_disable ? RP_STORED_SWITCH : 0u) |
           (info->storage == RP_STORAGE_SUBSYSTEM && type->subsystem->lazy ? RP_STORED_LAZY : 0u);
}

typedef struct rp_stored_type {
    const char *name;
    rp_storage storage;
    uint32_t version;
    uint32_t traits; // RP_STORED_ flags.
    rp_stored root;
    const rp_component_info *info; // Null if the game has nothing to stand for it.
    uint64_t dropped;              // Whole values.
    uint64_t dropped_commands;     // Those that were waiting.
    uint64_t switched_on;          // Instances that were disabled, and no longer can be.
    bool has_values;               // For a resource: the file holds it.
} rp_stored_type;

static inline bool rp_needs_migration(const rp_stored_type *type) {
    return type->version != type->info->descriptor->version && type->info->descriptor->migrate;
}

typedef struct rp_stored_actor_type {
    const char *name;
    const rp_actor_info *info; // That of empty actors, if the game has lost the type.
    uint64_t *listed;          // What it listed, as a set of the game's ids.
    uint64_t dropped;          // How many actors have lost their type.
} rp_stored_actor_type;

// It points into the bytes that it was read from.
typedef struct rp_catalogue {
    const rp_game *game;
    const rp_allocator *allocator;
    rp_arena arena;
    uint32_t type_count, actor_type_count;
    rp_stored_type *types;
    rp_stored_actor_type *actor_types; // That of empty actors comes last, and is not counted.
    uint64_t *known;                   // The game's types that it has, as a set.
} rp_catalogue;

void rp_catalogue_write(rp_writer *writer, const rp_game *game);

// Release the catalogue after a failure too.
bool rp_catalogue_read(rp_reader *reader, const rp_game *game, const rp_allocator *allocator,
                       rp_catalogue *catalogue);
void rp_catalogue_release(rp_catalogue *catalogue);

// Sets where the fields below `node` go in `shape`. Returns false if its values cannot go there.
bool rp_stored_link(rp_stored *node, const rp_shape *shape);

// What a load has had to drop or alter.
typedef struct rp_losses {
    rp_world *world;
    const char *name;               // The file's.
    const rp_load_options *options; // May be null.
    size_t count;
} rp_losses;

void rp_report_loss(rp_losses *losses, const char *format, ...) RP_PRINTF(2);
void rp_catalogue_report(const rp_catalogue *catalogue, rp_losses *losses);

// RP_WOULD_LOSE_DATA, with the world's error, if there are losses and the options refuse them.
rp_status rp_judge_losses(const rp_losses *losses);

static inline uint32_t rp_counter_bytes(rp_kind kind) {
    return kind == RP_KIND_LIST ? 4 : kind == RP_KIND_OPTIONAL ? 1 : 0;
}

static inline bool rp_is_numeric(rp_kind kind) {
    return kind >= RP_KIND_BOOL && kind <= RP_KIND_ENUM;
}

static inline bool rp_is_textual(rp_kind kind) {
    return kind == RP_KIND_STRING || kind == RP_KIND_ASSET;
}

static inline bool rp_has_fields(rp_kind kind) {
    return kind == RP_KIND_VECTOR || kind == RP_KIND_STRUCT;
}

#endif
