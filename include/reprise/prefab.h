// Prefabs, and several scenes in one world.
// A document is authored content, held as a world in which nothing runs. A definition is a copy of
// one that a world keeps under a name, as part of its state. So instantiating it, or changing level
// to it, reads no file and rolls back like anything else.
#ifndef REPRISE_PREFAB_H
#define REPRISE_PREFAB_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// An empty document for the game of `world`, or null. Fill it with the calls that a host makes on
/// a world, or with rp_scene_load; write it with rp_scene_save; end it with rp_world_destroy. No
/// hook runs in it, and it cannot step. A callback may make one too.
RP_API rp_world *rp_document_create(rp_world *world);

/// Gives an actor of a document the id that it has in a scene. Returns RP_ALREADY_PRESENT if
/// another has it.
RP_API rp_status rp_document_set_id(rp_world *document, rp_actor actor, const char *id);

/// Keeps the document's actors, and the resources that were written in it, under `name`, in place
/// of any earlier definition. A null document only removes that. Takes effect at once.
RP_API rp_status rp_define(rp_world *world, const char *name, rp_world *document);

/// The names of the definitions, in a defined order. Null past the last.
RP_API const char *rp_definition_at(const rp_world *world, size_t index);
/// Whether the world has a definition of that name.
RP_API bool rp_defined(const rp_world *world, const char *name);

/// A new document with what `name` is defined as, or null with an error.
RP_API rp_world *rp_document_of(rp_world *world, const char *name);

/// Spawns a copy of a definition that has one root. Its actors get spawned ids, refer to each other
/// within the copy, and stand or fall together. Queued like a spawn; for the host it is a batch of
/// its own. `root` may be null, and is null after a failure.
RP_API rp_status rp_instantiate(rp_world *world, const char *name, rp_actor *root);

/// The same from a job. The root's handle is provisional.
RP_API rp_actor rp_queue_instantiate(rp_job *job, const char *name);

/// The scene of every actor that has not been put into another.
#define RP_MAIN_SCENE "main"

/// Spawns a definition's actors into `scene`, or into one called `name` if that is null, and
/// overwrites the authored fields of its resources. The actors keep their ids; one that is in use
/// gets a prefix such as "2/". Queued as rp_instantiate is.
RP_API rp_status rp_scene_open(rp_world *world, const char *name, const char *scene);

/// Despawns the scene's actors with their descendants, cancels the spawns that they have queued,
/// and forgets that the scene was hidden. Queued.
RP_API rp_status rp_scene_close(rp_world *world, const char *scene);

/// Presents or hides a scene. The actors of a hidden one are not effectively active, and still get
/// messages. Queued.
RP_API rp_status rp_set_scene_presented(rp_world *world, const char *scene, bool presented);
/// Whether the scene is not hidden.
RP_API bool rp_scene_presented(const rp_world *world, const char *scene);

/// The name of the actor's scene, or "" for a dead actor. A spawn joins the scene of the actor
/// whose hook or row made it.
RP_API const char *rp_scene_of(const rp_world *world, rp_actor actor);

/// Moves an actor and its descendants to a scene, which need not have any actor yet. Queued.
RP_API rp_status rp_set_scene(rp_world *world, rp_actor actor, const char *scene);

RP_END_DECLARATIONS

#endif
