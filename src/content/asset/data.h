// Data assets. Each is one interned string, a header and then the content, in a table of the
// world's names. So snapshots share it, and hashes, saves and replays cover it.
// A typed value is kept as it lies in memory, with zeros in all that is unused. Declared types have
// no pointers and are laid out alike on every target, and the header says which layout it was.
#ifndef REPRISE_CONTENT_ASSET_DATA_H
#define REPRISE_CONTENT_ASSET_DATA_H

#include <reprise/asset.h>

typedef struct rp_data_header {
    uint64_t layout; // Zero for raw bytes.
    // The world does not look inside a string for others, so the table names each of these too.
    uint64_t string_count;
} rp_data_header;

// A hash, never zero, of all that gives the type's bytes their meaning.
uint64_t rp_data_layout(const rp_type *type);

// The same as rp_data_find, with the header, which is zero if there is no such data.
rp_data rp_data_locate(const rp_world *world, const char *path, rp_data_header *head);

#endif
