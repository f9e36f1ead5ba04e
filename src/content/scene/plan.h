// A scene between its text and its actors: checked, with every name resolved.
// A plan is one file. Its *expansion* is the list of its actors in the order of the text, with the
// expansion of a prefab in place of each instance. Checking only counts these; it never lists them.
#ifndef REPRISE_CONTENT_SCENE_PLAN_H
#define REPRISE_CONTENT_SCENE_PLAN_H

#include "content/value.h"

enum { RP_SCENE_VERSION = 1 };

// What a search gives in place of an index into an expansion. An id is unknowable if it may lie in
// a prefab that was refused, where a complaint would only be an echo.
#define RP_NO_SUCH_ID UINT32_MAX
#define RP_UNKNOWABLE_ID (UINT32_MAX - 1)

// What a file says of one actor: an entry, or an override. Each rp_json is null unless it is given.
struct rp_scene_view {
    struct rp_scene_plan *plan;
    const rp_json *json;
    const rp_json *id, *name, *tags, *transform, *components;
    const rp_actor_type *type;
    const rp_scene_view *under;   // What this one patches, if anything.
    struct rp_scene_plan *prefab; // Null unless it is an instance of one that can be used.
    rp_scene_view *parent;        // For a parent inside an instance, that instance.
    const rp_scene_view *visitor; // The entry whose walk to its root first came through this one.
    uint32_t first;               // Where the actors of an entry begin in the expansion.
    uint32_t index, parent_index;
    uint8_t layer;
    bool active, has_layer, has_active;
    bool is_instance, is_override;
};

// An open-addressed set of ids, each of which stands for a place in a list.
typedef struct rp_scene_id {
    uint32_t hash;
    uint32_t entry; // Its index plus one. Zero is an empty place.
} rp_scene_id;

typedef struct rp_scene_plan {
    rp_json_document document;
    rp_world *world;
    const rp_game *game;
    struct rp_prefab_files *files;
    rp_value_reader reader;
    const rp_json *resources;
    rp_scene_view *entries;
    size_t entry_count;
    rp_scene_view *overrides; // By index.
    size_t override_count;
    rp_scene_id *ids;
    size_t id_capacity; // A power of two.
    rp_buffer entry_memory, override_memory, id_memory;

    const rp_scene_view *root; // Null unless the file can be used as a prefab.
    uint32_t actor_count;      // Of the expansion.
    uint32_t copied_count;     // How many of those come from prefabs.
    uint32_t height;           // How deep prefabs nest below it.
    uint64_t id_bytes;         // A bound on the size of the expansion's ids.
    size_t longest_instance_id;
    bool refused; // A limit was passed.

    const struct rp_scene_actor *copy; // The expansion that references lead into. Null in a check.
    size_t compared_ids;               // In search of suggestions.
    char suggestion[256];
} rp_scene_plan;

// Fills in a plan that has a `world`, `files` and a parsed `document`, which gets every complaint.
// It changes nothing in the world.
void rp_scene_plan_make(rp_scene_plan *plan);

// Releases the document too.
void rp_scene_plan_release(rp_scene_plan *plan);

// The entry that gives the actor at `index`, as its own or through its prefab.
rp_scene_view *rp_scene_entry_at(const rp_scene_plan *plan, uint32_t index);

// The outermost of the views of that actor.
const rp_scene_view *rp_scene_view_at(const rp_scene_plan *plan, uint32_t index);

// What the outermost view that names the component gives for it, or null.
static inline const rp_json *rp_scene_given(const rp_scene_view *view, const char *component) {
    const rp_json *given = NULL;
    for (; view && !given; view = view->under)
        given = rp_json_get(view->components, component);
    return given;
}

// Makes the plan's reader speak of this entry.
static inline rp_value_reader *rp_scene_reader_for(rp_scene_plan *plan,
                                                   const rp_scene_view *entry) {
    plan->reader.owner = entry->is_override
                             ? (rp_topic){"override", entry->json->key}
                             : (rp_topic){"actor", entry->id ? entry->id->text : NULL};
    return &plan->reader;
}

// Reads one member of "components" or "resources" into `value`, or only checks it if that is null.
// `entry` is null for a resource.
// Returns whether it gives the instance's switch, which then goes to `*enabled`.
bool rp_scene_read_component(rp_value_reader *reader, const rp_scene_view *entry,
                             const rp_json *json, const rp_component *component, void *value,
                             bool *enabled);

// The key of a component's on-off switch, or null if it has none. No field can have it too.
static inline const char *rp_scene_switch_key(const rp_component *component) {
    return component->can_disable ? "enabled" : NULL;
}

static inline bool rp_type_lists(const rp_actor_type *type, const rp_component *component) {
    for (const rp_component *const *listed = type ? type->components : NULL; listed && *listed;
         listed++)
        if (*listed == component)
            return true;
    return false;
}

#endif
