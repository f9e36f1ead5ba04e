// What the files of rp_scene_reapply share. An *entry* is an actor of one of the two documents.
#ifndef REPRISE_CONTENT_REAPPLY_H
#define REPRISE_CONTENT_REAPPLY_H

#include <reprise/reapply.h>

#include "world/world.h"

// One version of the scene.
typedef struct rp_edition {
    rp_world *document;
    rp_map actors; // From an entry's key to that of its actor in the world, if it has one.
} rp_edition;

typedef struct rp_edit {
    rp_world *world;
    rp_edition before, after;
} rp_edit;

// One actor in all three places. Any of them may be null.
typedef struct rp_match {
    rp_actor before, after, live;
} rp_match;

static inline rp_actor rp_edition_actor(const rp_edit *edit, const rp_edition *edition,
                                        rp_actor entry) {
    const rp_map_entry *found =
        rp_actor_is_null(entry) ? NULL : rp_map_find(&edition->actors, rp_actor_key(entry));
    return rp_actor_of_key(edit->world, found ? found->number : 0);
}

// Whether the authored parts of a value of each edition differ.
bool rp_edit_changes(const rp_edit *edit, const rp_type *type, const void *before,
                     const void *after);

// Copies the authored parts of a value of the later edition into the world, with no hook.
rp_status rp_edit_import(const rp_edit *edit, const rp_type *type, void *live, const void *after);

// Sets the values that differ on an instance, or on a resource, and calls `on_changed` for each.
rp_status rp_edit_values(const rp_edit *edit, rp_actor actor, const rp_component *component,
                         const void *before, const void *after);

// Gives an actor of the running load all that its entry has, but its parent.
rp_status rp_edit_fill(const rp_edit *edit, const rp_match *match);

// Brings along an actor that both editions have, in all but its parent.
rp_status rp_edit_actor(const rp_edit *edit, const rp_match *match);

// Whether the two entries differ in anything but their ids.
bool rp_edit_changes_entry(const rp_edit *edit, rp_actor before, rp_actor after);

// Logs the refusal, and gives RP_OK, if it means that play has made a part of the edit impossible.
rp_status rp_edit_excuse(const rp_edit *edit, rp_status status);

#endif
