// A project on disk: its folder and what its reprise.json says.
#ifndef REPRISE_PROJECT_PROJECT_H
#define REPRISE_PROJECT_PROJECT_H

#include "project/files.h"
#include "project/input_map.h"

#include <reprise/world.h>

#define RP_DEFAULT_SCENE "scenes/main.json"

// In a packaged game's folder: the list of the package's files, and its C as it was built.
#define RP_PACKAGE_LIST "reprise-package.txt"
#define RP_PACKAGE_MODULE "reprise-game.so"

typedef struct rp_project {
    rp_arena arena;
    const char *path;         // As the user gave it.
    const char *root;         // Absolute.
    const char *name;         // By default the folder's.
    const char *sdk;          // Absolute, or null if the project names none.
    const char *headers;      // Null until they are fixed for all later builds.
    const char *main_scene;   // From the root, or null if the project names none.
    const char *game_version; // Null if the project names none.
    uint32_t tick_rate;       // Zero means the game's.
    rp_input_map input;
} rp_project;

// Call rp_project_close whether or not this succeeds.
rp_status rp_project_open(rp_project *project, const char *path, rp_error *error);
void rp_project_close(rp_project *project);

// Whether `reprise package` made this project's folder. It is never built, and may be read-only.
bool rp_project_is_packaged(const char *path);

size_t rp_project_count_scripts(rp_project *project);

// A hash of the scripts, scenes and prefabs, and of the files that `world` has its data from.
// It does not depend on where the project lies, nor on how its lines end.
rp_status rp_project_hash_content(const rp_project *project, rp_world *world, uint64_t *hash,
                                  rp_error *error);

// Makes .reprise/, which a project that has no C to build may lack.
rp_status rp_project_make_generated_folder(rp_project *project, rp_error *error);

// Whether the folder `sdk` holds Reprise's headers.
bool rp_is_sdk(rp_arena *arena, const char *sdk);

// The folder of the headers that the game is built against: those of the project's SDK, else those
// installed beside the tool, else the source tree's. Null on failure.
const char *rp_project_headers(rp_project *project, rp_error *error);

#endif
