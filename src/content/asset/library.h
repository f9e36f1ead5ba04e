// The insides of an asset library, and what a world's holds ask of it.
// One lock guards all that changes here. Every call below but the last needs it held.
#ifndef REPRISE_CONTENT_ASSET_LIBRARY_H
#define REPRISE_CONTENT_ASSET_LIBRARY_H

#include <reprise/asset.h>

#include "base/map.h"
#include "content/asset/pack.h"

#include <pthread.h>
#include <string.h>

// One version of an asset. A world that has read it keeps it, so a reload cannot free it.
typedef struct rp_asset_contents {
    size_t holders;
    rp_buffer buffer;
} rp_asset_contents;

// A pack's file, and the last good state that it was seen in.
typedef struct rp_asset_source {
    size_t holders; // Worlds and assets.
    rp_zip *pack;
    uint64_t version;
    rp_file_stamp stamp;
    char path[];
} rp_asset_source;

typedef struct rp_asset_entry {
    size_t holders;
    rp_asset_source *source; // Null for the folder.
    rp_asset_state state;
    rp_asset_contents *contents; // Null unless it is ready.
    uint64_t version;
    rp_buffer failure; // A message that nobody has looked for yet.
    // What the last load began from.
    rp_file_stamp stamp;
    uint64_t source_version;
    bool busy; // It is queued or being read, so only the loader may free it.
    struct rp_asset_entry *next;
    char path[];
} rp_asset_entry;

struct rp_asset_library {
    rp_asset_library_options options;
    char root[RP_OS_PATH_BYTES];
    pthread_mutex_t mutex;
    pthread_cond_t queued, loaded;
    pthread_t loader;
    bool started, closing;
    rp_asset_entry *first, *last; // Of the queue.
    rp_map entries, sources;      // What has been freed leaves a null pointer.
    rp_map reports;               // From a path to the hash of its last reported failure.
    uint64_t last_version;
    uint64_t reopenings; // Of packs.
    rp_asset_library_stats stats;
};

static inline uint64_t rp_asset_key(const char *path) {
    return rp_text_hash(path, strlen(path));
}

// Null if there is no memory, or no thread to load with. `path` is not empty.
rp_asset_entry *rp_asset_entry_hold(rp_asset_library *library, rp_asset_source *source,
                                    const char *path);
void rp_asset_entry_drop(rp_asset_library *library, rp_asset_entry *entry);

// Logs the failure of its last load, unless that has been done.
void rp_asset_entry_report(rp_asset_library *library, rp_asset_entry *entry);

// Reports its own failure, and then returns null.
rp_asset_source *rp_asset_source_hold(rp_asset_library *library, const char *path, rp_error *error);

// Both take null.
void rp_asset_source_drop(rp_asset_library *library, rp_asset_source *source);
void rp_asset_contents_drop(rp_asset_library *library, rp_asset_contents *contents);

// Reads from the pack, or from the folder if that is null.
rp_status rp_asset_fetch(const rp_asset_library *library, rp_zip *pack, const char *path,
                         rp_buffer *contents, rp_error *error);

#endif
