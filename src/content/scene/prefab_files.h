// The prefab files of one load. Each is read and checked once, however many instances it has.
#ifndef REPRISE_CONTENT_PREFAB_FILES_H
#define REPRISE_CONTENT_PREFAB_FILES_H

#include <reprise/scene.h>

#include "content/scene/plan.h"

enum {
    RP_PREFAB_MAX_DEPTH = 64,
    RP_PREFAB_MAX_ACTORS = 1000000,
    RP_PREFAB_MAX_ID_BYTES = 512 << 20
};

// Begin with the first three.
typedef struct rp_prefab_files {
    rp_scene_plan *scene;
    const char *scene_path; // Null if it is text.
    const char *root;       // Null for the current folder.

    struct rp_prefab_file *first, *last; // In the order that they were opened.
    struct rp_prefab_file *buckets[256];
    const rp_scene_plan *chain[RP_PREFAB_MAX_DEPTH]; // The prefabs that are being checked.
    uint32_t depth;
} rp_prefab_files;

// Makes the newest entry of a plan an instance of the prefab at `path`, or complains.
void rp_prefab_attach(rp_scene_view *entry, const rp_json *path);

// RP_OK unless the scene or one of its prefabs has something to report.
rp_status rp_prefab_files_status(const rp_prefab_files *files);

// Whether one of the prefabs is the file at `path`, from the current folder.
bool rp_prefab_files_include(const rp_prefab_files *files, const char *path);

// Makes all their complaints the world's error.
rp_status rp_prefab_files_report(rp_prefab_files *files);

// Leaves the scene's own plan.
void rp_prefab_files_release(rp_prefab_files *files);

// The project's folder for a load into `world`, or null for the current one. `options` may be null.
const char *rp_prefab_root(const rp_world *world, const rp_scene_options *options);

#endif
