// Which entry of the text each actor of the edit world comes from.
// It is the loader's own plan. An edit of values leaves its structure true, but not its JSON, so
// the scene's own values are always read from the draft, whose marks are the starts of the entries.
#ifndef REPRISE_EDITOR_DOCUMENT_OUTLINE_H
#define REPRISE_EDITOR_DOCUMENT_OUTLINE_H

#include "base/map.h"
#include "content/scene/expand.h"
#include "content/scene/prefab_files.h"
#include "editor/document/layout.h"

typedef struct rp_outline {
    rp_draft *draft;
    rp_world *world;
    rp_scene_plan plan;
    rp_prefab_files files;
    rp_scene_expansion all;
    rp_map indices; // From an actor's slot plus one.
    bool stale;     // The text has changed since the plan's JSON was parsed.
} rp_outline;

// Null if memory ran out, or if the text no longer passes the check since a prefab has changed.
rp_outline *rp_outline_create(rp_draft *draft, rp_world *world, const char *root);
void rp_outline_destroy(rp_outline *outline);

// What a change is about: an actor of the scene or, with no `entry`, the resources.
typedef struct rp_owner {
    rp_actor actor;
    uint32_t index; // In the expansion.
    const rp_scene_view *entry;
    const rp_scene_view *base; // The outermost view that a prefab has of it, or null.
    const rp_actor_type *type;
    bool inner;
} rp_owner;

rp_owner rp_outline_owner_at(const rp_outline *outline, uint32_t index);
bool rp_outline_owner(const rp_outline *outline, rp_actor actor, rp_owner *owner);

// The owner's entry, which for an inner actor is that of its instance. For resources, the root.
rp_node rp_owner_entry(const rp_outline *outline, const rp_owner *owner);

// The scene speaks of an actor in its entry, in an override, or for an instance's root in both.
enum { RP_IN_ENTRY, RP_IN_OVERRIDE, RP_PATCH_COUNT };
rp_node rp_owner_patch(const rp_outline *outline, const rp_owner *owner, int which);

// The outermost of those, made if need be. Not found for an actor that has no id in its prefab.
rp_node rp_owner_open_patch(rp_outline *outline, const rp_owner *owner);

// Gives a key of an entry or an override a value, in the usual order of keys if it is new.
rp_node rp_patch_put(rp_draft *draft, rp_node patch, const char *key, const char *source);

// What a patch gives for a component, a transform or a resource.
rp_node rp_patch_given(const char *text, rp_node patch, const rp_component *component);

// The same, which is made `source` if it is missing or null.
rp_node rp_patch_open(rp_draft *draft, rp_node patch, const rp_component *component,
                      const char *source);

// Removes the objects of that patch which have been emptied.
void rp_owner_prune(rp_outline *outline, const rp_owner *owner, int which);

// Whether the owner has the component with no word from this scene.
bool rp_owner_inherits(const rp_owner *owner, const rp_component *component);

// Works out one value from the text as it stands, as a load would. `value` holds nothing native
// afterwards. False if the text is at fault, or takes the component off.
bool rp_owner_derive(rp_outline *outline, const rp_owner *owner, const rp_component *component,
                     void *value, bool *enabled);

// Writes that value into the world. False if it could not, and then only a load will do.
bool rp_owner_refresh(rp_outline *outline, const rp_owner *owner, const rp_component *component);

#endif
