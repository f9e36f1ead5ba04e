// The paths of assets, and files that are sure to lie inside a project's folder.
// Each error's message begins with the path.
#ifndef REPRISE_CONTENT_ASSET_FILES_H
#define REPRISE_CONTENT_ASSET_FILES_H

#include "base/os.h"

// The one spelling of a path: names with single slashes between them.
typedef struct rp_asset_path {
    char text[1024];
} rp_asset_path;

// Null on success, and otherwise why `text` is refused, such as "is absolute".
const char *rp_asset_path_parse(rp_asset_path *path, const char *text);

// The spelling of `text` in `room`, or else `text` itself. Null gives "".
const char *rp_asset_path_spell(rp_asset_path *room, const char *text);

// Finds the absolute path of `folder` that has no links in it, which the calls below take.
rp_status rp_asset_root_find(char root[RP_OS_PATH_BYTES], const char *folder, rp_error *error);

// What changes when a file does. It is all zero for a missing one.
typedef struct rp_file_stamp {
    uint64_t device, node, size_bytes, changed_nanoseconds;
    bool recent; // File times are coarse, so another write might still leave the rest as it is.
} rp_file_stamp;

rp_file_stamp rp_asset_file_stamp(const char *root, const char *path);

static inline bool rp_file_stamp_equal(rp_file_stamp a, rp_file_stamp b) {
    return a.device == b.device && a.node == b.node && a.size_bytes == b.size_bytes &&
           a.changed_nanoseconds == b.changed_nanoseconds;
}

typedef struct rp_asset_file {
    int descriptor; // The caller's to close.
    uint64_t size_bytes;
} rp_asset_file;

// Opens a regular file. Links are followed if they end inside the root.
rp_status rp_asset_file_open(rp_asset_file *file, const char *root, const char *path,
                             rp_error *error);

// Reads one into an empty buffer, as rp_os_read_file does.
rp_status rp_asset_file_read(const rp_allocator *allocator, const char *root, const char *path,
                             size_t max_bytes, rp_buffer *contents, rp_error *error);

#endif
