// What the content layer needs of a world beyond the public API.
//
// A load builds many actors at once, with no hook running until all have their final values.
// Between rp_load_begin and its end, the public readers, the transform setters, rp_set_name,
// rp_add_tag, rp_set_layer, rp_set_active, rp_set_parent and rp_component_set_enabled take effect
// at once on the load's own actors.
#ifndef REPRISE_WORLD_LOAD_H
#define REPRISE_WORLD_LOAD_H

#include <reprise/world.h>

// Like rp_string_intern, with a status.
rp_status rp_world_intern(rp_world *world, const char *text, rp_string *string);

// Whether no hook will ever run in this world.
bool rp_is_document(const rp_world *world);

// Refused inside a callback or a batch.
rp_status rp_load_begin(rp_world *world);

// An actor that exists at once, with its type's components at their defaults. A null `id` gives it
// a spawned actor's; any other must not be in use. `view` goes to its `awake` hooks.
rp_status rp_load_spawn(rp_world *world, const rp_actor_type *type, const char *id,
                        const rp_scene_view *view, rp_actor *actor);

// The writable value of a component of one of the load's actors, added with its defaults if it was
// missing. Storage kind and requirements are for the caller to check. Null if memory ran out.
void *rp_load_component(rp_world *world, rp_actor actor, const rp_component *component);

enum { RP_MAX_TAGS = 256 };

// Replaces the tags of one of the load's actors, and sorts `tags`. None may be empty. A count above
// RP_MAX_TAGS is refused with `tags` unread.
rp_status rp_load_tags(rp_world *world, rp_actor actor, const char **tags, size_t count);

// Takes a component that its type lists off one of the load's actors.
void rp_load_omit(rp_world *world, rp_actor actor, const rp_component *component);

// Runs the `awake` hooks and ends the load. If one fails, all the load's actors are removed again,
// `*culprit` is the view of the actor that failed, and its status is returned.
rp_status rp_load_finish(rp_world *world, const rp_scene_view **culprit);

// Ends the load with no hook run, and with its actors there to stay.
void rp_load_keep(rp_world *world);

// Removes the load's actors, with no hooks, and ends the load. Keeps the world's error.
void rp_load_cancel(rp_world *world);

#endif
