// Takes what has been saved into a workspace's world: code, scripts, scenes, prefabs and assets.
#ifndef REPRISE_CLI_SAVED_H
#define REPRISE_CLI_SAVED_H

#include "cli/recordings.h"
#include "cli/saved_content.h"

// New code replaces the world. These, which may be null, come before and after each attempt at
// that, for a host that has attached things to the world.
typedef struct rp_saved_host {
    void (*leave)(void *context);
    void (*enter)(void *context, bool replaced);
    void *context;
} rp_saved_host;

typedef struct rp_taken {
    bool code;
    bool world;    // Code, a scene, a prefab or data: anything that may mend a broken world.
    bool assets;   // Some that a world holds are being loaded again.
    bool settings; // reprise.json has changed, which is left to the host.
} rp_taken;

// One more that wants to know, beside the host. It leaves first and enters last.
typedef struct rp_saved_follower {
    rp_saved_host host;
    void (*built)(void *context, const char *failure); // Null for a success.
} rp_saved_follower;

typedef struct rp_saved {
    rp_workspace *workspace;
    rp_recordings *recordings;
    rp_saved_host host;
    rp_saved_follower follower;
    rp_watched_scene scene;
    rp_taken taken;
    bool content_saved;
    bool lacks_data; // The last load of what fields refer to failed, so any asset may mend it.
    uint64_t next_refresh; // Of the assets, which need not all lie in a watched folder.
    uint32_t generation;   // The one that is running.
} rp_saved;

// For a workspace from rp_workspace_watch that has its world. `scene` is as for rp_workspace_start.
rp_saved rp_saved_open(rp_workspace *workspace, const char *scene, rp_recordings *recordings,
                       rp_saved_host host);
void rp_saved_close(rp_saved *self);

// Between ticks. It never waits for the compiler, and says on standard error what it has done.
rp_taken rp_saved_take(rp_saved *self);

#endif
