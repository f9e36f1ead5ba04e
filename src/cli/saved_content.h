// Brings saved scenes and prefabs into a running world. What fails is said on standard error, and
// leaves the world with the version that it had.
#ifndef REPRISE_CLI_SAVED_CONTENT_H
#define REPRISE_CLI_SAVED_CONTENT_H

#include "cli/workspace.h"

typedef struct rp_watched_scene {
    const char *name;  // Relative to the project.
    rp_world *applied; // The document that the world has, or null if there is none.
    bool behind;       // The files have been saved since.
} rp_watched_scene;

// `name` is as for rp_workspace_start.
rp_watched_scene rp_watched_scene_open(rp_workspace *workspace, const char *name);
void rp_watched_scene_close(rp_watched_scene *scene);

// These are for a world that is not being recorded. The first follows the saving of a scene or a
// prefab, and the second a move to new code.
void rp_take_saved_content(rp_workspace *workspace, rp_watched_scene *scene);
void rp_move_content(rp_workspace *workspace, rp_watched_scene *scene);

#endif
