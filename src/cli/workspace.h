// What the subcommands that run a game share: its project, its module and one world.
// Each function says what went wrong on standard error, and returns an exit status.
#ifndef REPRISE_CLI_WORKSPACE_H
#define REPRISE_CLI_WORKSPACE_H

#include "cli/options.h"
#include "project/module.h"

#include <reprise/asset.h>
#include <reprise/reload.h>
#include <reprise/replay.h>
#include <reprise/save.h>
#include <reprise/world.h>

typedef struct rp_workspace {
    rp_project project;
    rp_loaded_game loaded;
    rp_reloader *reloader; // If there is one, the game in `loaded` is its to unload.
    rp_asset_library *assets;
    rp_world *world;
    uint64_t faults; // As of the latest message, since a world that is gone cannot be asked.
    uint64_t earlier_faults; // Of those, the ones in worlds that reloads have replaced.
    char last_fault[2048];
    void (*before_setup)(rp_world *world, void *context); // For rp_workspace_start. May be null.
    void *before_setup_context;
    const char *scene_text; // Unless it is null, it stands for the scene's file.
    rp_logger echo;         // Hears what the worlds log, as standard error does.
} rp_workspace;

// Builds and loads the project at `path`. Call rp_workspace_close whether or not this succeeds.
int rp_workspace_open(rp_workspace *workspace, const char *path);

// The same, with a reloader that watches the project, or else builds only when it is asked to.
int rp_workspace_open_reloading(rp_workspace *workspace, const char *path, bool watching);

static inline int rp_workspace_watch(rp_workspace *workspace, const char *path) {
    return rp_workspace_open_reloading(workspace, path, true);
}

// Refuses a folder that has neither code nor scenes.
int rp_workspace_require_project(rp_workspace *workspace);

// Brings the files for text editors up to date, in a project that has them.
void rp_workspace_refresh_editor_files(rp_workspace *workspace);

// The value of --threads, or else one for each processor.
uint32_t rp_thread_count(rp_number threads);

// Creates an empty world.
int rp_workspace_create_world(rp_workspace *workspace, rp_world_options options);

// Creates the world and loads a save into it. Neither a scene nor the game's setup runs.
int rp_workspace_load(rp_workspace *workspace, const char *save, const rp_load_options *how,
                      rp_world_options options);

// The name of `scene`, or of the main one if that is null, and where it lies.
const char *rp_workspace_scene_name(rp_workspace *workspace, const char *scene);
const char *rp_workspace_scene_path(rp_workspace *workspace, const char *scene);

// Refuses a missing scene. `*path` is null then, and also if the game can start without one.
int rp_workspace_find_scene(rp_workspace *workspace, const char *scene, const char **path);

// Loads the scene called `name`, or the text that stands for it, into any world of the game.
rp_status rp_workspace_read_scene(rp_workspace *workspace, rp_world *world, const char *name);

// Defines each JSON file under prefabs/ by its path, going on past those that are refused.
int rp_workspace_define_prefabs(rp_workspace *workspace);

// Runs the game's load_data.
int rp_workspace_load_data(rp_workspace *workspace);

// Loads what the world's fields refer to, such as clips and collision meshes.
int rp_workspace_load_referenced(rp_workspace *workspace, bool again);

// Creates the world, loads the data, defines the prefabs, loads `scene` (null means the project's
// main one) and runs the game's setup.
int rp_workspace_start(rp_workspace *workspace, const char *scene, rp_world_options options);

// Says why the latest call on the world failed, unless that is a fault, which the log has shown.
void rp_workspace_explain(rp_workspace *workspace);

// Null on failure. It warns of one that was cut short.
rp_replay *rp_workspace_open_replay(rp_workspace *workspace, const char *path,
                                    const rp_replay_options *options);

int rp_workspace_end_recording(rp_workspace *workspace);

// Destroys the world and unloads the game, after which none of the game's code runs.
// The status is that of a failed game if the world ever had a fault.
int rp_workspace_close(rp_workspace *workspace);

#endif
