// A scene between its text and its actors: checked, with every name resolved.
#ifndef REPRISE_CONTENT_SCENE_PLAN_H
#define REPRISE_CONTENT_SCENE_PLAN_H

#include "content/value.h"

enum { RP_SCENE_VERSION = 1 };

// One actor of the file. Each rp_json is null if the entry does not give it.
struct rp_scene_view {
    const struct rp_scene_plan *plan;
    const rp_json *json;
    const rp_json *id, *name, *tags, *transform, *components;
    const rp_actor_type *type;
    rp_scene_view *parent, *first_child, *last_child, *next_sibling;
    const rp_scene_view *visitor; // The entry whose walk to its root first came through this one.
    rp_actor actor;               // Null until it is spawned.
    uint8_t layer;
    bool active;
};

typedef struct rp_scene_plan {
    rp_json_document document;
    rp_world *world;
    const rp_game *game;
    rp_value_reader reader;
    const rp_json *resources;
    rp_scene_view *entries;
    size_t entry_count;
    struct rp_scene_id {
        uint32_t hash;
        uint32_t entry; // Its index plus one. Zero is an empty place.
    } * ids;
    size_t id_capacity;  // A power of two.
    size_t compared_ids; // In search of suggestions.
    rp_buffer entry_memory, id_memory;
} rp_scene_plan;

// Fills in a plan that has a `world` and a parsed `document`, which gets every complaint.
// It changes nothing in the world.
void rp_scene_plan_make(rp_scene_plan *plan);

// Releases the document too.
void rp_scene_plan_release(rp_scene_plan *plan);

// The entry with this id, or null.
rp_scene_view *rp_scene_plan_find(const rp_scene_plan *plan, const char *id);

// Makes the plan's reader speak of this entry.
static inline rp_value_reader *rp_scene_reader_for(rp_scene_plan *plan,
                                                   const rp_scene_view *entry) {
    plan->reader.owner = (rp_subject){"actor", entry->id ? entry->id->text : NULL};
    return &plan->reader;
}

// Reads one member of "components" or "resources" into `value`, or only checks it if that is null.
// Returns whether the instance is to be enabled.
bool rp_scene_read_component(rp_value_reader *reader, const rp_json *json,
                             const rp_component *component, void *value);

// The key of a component's on-off switch, or null if it has none. A field keeps its own name.
static inline const char *rp_scene_switch_key(const rp_component *component) {
    if (!component->can_disable)
        return NULL;
    return rp_type_field(component->type, "enabled") ? "$enabled" : "enabled";
}

static inline bool rp_type_lists(const rp_actor_type *type, const rp_component *component) {
    for (const rp_component *const *listed = type ? type->components : NULL; listed && *listed;
         listed++)
        if (*listed == component)
            return true;
    return false;
}

#endif
