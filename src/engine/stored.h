// Data assets in the engine's own binary forms. They may come from a damaged save, so each is
// checked before its first use.
#ifndef REPRISE_ENGINE_STORED_H
#define REPRISE_ENGINE_STORED_H

#include <reprise/asset.h>

// What each form begins with.
typedef struct rp_stored_head {
    char magic[4];
    uint32_t version;
} rp_stored_head;

typedef struct rp_stored_form {
    rp_stored_head head;
    size_t least_bytes; // `is_sound` gets no fewer.
    bool (*is_sound)(const void *bytes, size_t size_bytes);
} rp_stored_form;

// The data of `path` if it is sound and of that form, and otherwise all zero.
rp_data rp_stored_find(rp_world *world, const char *path, const rp_stored_form *form);

static inline rp_status rp_engine_out_of_memory(rp_world *world) {
    return rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
}

#endif
