// An open zip file whose directory has been checked. Any thread may use one that it has retained.
#ifndef REPRISE_CONTENT_PACK_H
#define REPRISE_CONTENT_PACK_H

#include "content/asset/files.h"

typedef struct rp_zip rp_zip;

// Unpacks nothing. The allocator must outlive the pack. Null on failure.
rp_zip *rp_zip_open(const rp_allocator *allocator, const char *root, const char *path,
                    size_t max_entry_bytes, rp_error *error);

// Both take null.
rp_zip *rp_zip_retain(rp_zip *pack);
void rp_zip_drop(rp_zip *pack);

// `name` is spelt as an rp_asset_path is. This never waits for a read.
bool rp_zip_has(const rp_zip *pack, const char *name);

// Reads an entry into an empty buffer, as rp_os_read_file does.
rp_status rp_zip_read(rp_zip *pack, const char *name, rp_buffer *contents, rp_error *error);

#endif
