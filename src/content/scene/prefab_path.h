// Paths that files give, which must stay inside their project.
#ifndef REPRISE_CONTENT_PREFAB_PATH_H
#define REPRISE_CONTENT_PREFAB_PATH_H

#include "base/os.h"

typedef struct rp_prefab_path {
    char
        name[RP_OS_PATH_BYTES]; // Relative to the project, with single slashes and no . or .. part.
    char real[RP_OS_PATH_BYTES]; // Absolute, with no symbolic link.
} rp_prefab_path;

// The first sets `name` from the text alone, and the second then finds the file under `root`, which
// may be null. Both return null, or what is wrong, in words that can follow the path.
const char *rp_prefab_path_tidy(rp_prefab_path *path, const char *text);
const char *rp_prefab_path_find(rp_prefab_path *path, const char *root);

// Whether `other`, a path from the current folder, leads to the file that was found.
bool rp_prefab_path_is(const rp_prefab_path *path, const char *other);

#endif
