// Bringing an edit of a scene, or of a prefab in it, into a world that is being played.
#ifndef REPRISE_REAPPLY_H
#define REPRISE_REAPPLY_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// For rp_scene_reapply.
typedef struct rp_reapply_options {
    const char *prefix; ///< What the scene's ids have before them in the world, without the slash.
    const char *scene;  ///< The scene that new roots join. Null means RP_MAIN_SCENE.
    /// The actors came from rp_scene_open: match only those that are in `scene`, also where their
    /// ids have been given a number.
    bool opened;
} rp_reapply_options;

/// Changes in `world` what differs between two documents of its game (see prefab.h): a scene as it
/// was loaded, and as it is now. Actors are matched by id. Only the authored values that differ are
/// set, each with its `on_changed`, so `state` and all else that play has changed stay. An actor
/// that has died stays dead, and one whose type differs is replaced. An edit to an actor without an
/// id, or one that play has made impossible, is left out with a logged warning.
/// For the host, between ticks. After a failure the world is as it was. `options` may be null.
RP_API rp_status rp_scene_reapply(rp_world *world, rp_world *before, rp_world *after,
                                  const rp_reapply_options *options);

RP_END_DECLARATIONS

#endif
