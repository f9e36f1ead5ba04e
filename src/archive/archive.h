// A world's whole state as portable bytes: what a save holds, before compression.
// docs/formats.md describes the bytes. Nothing here needs more than the core does.
#ifndef REPRISE_ARCHIVE_ARCHIVE_H
#define REPRISE_ARCHIVE_ARCHIVE_H

#include <reprise/save.h>

#include "base/memory.h"

enum { RP_ARCHIVE_VERSION = 1 };

// Appends the state to `out`, which uses the world's allocator, between a `suspend` and a `resume`.
// The same state always gives the same bytes, unhashed fields and NaNs' payloads aside.
rp_status rp_archive_write(rp_world *world, rp_buffer *out);

// As rp_world_load_bytes, for such bytes. `options->max_bytes` is for the caller.
rp_status rp_archive_read(rp_world *world, const void *bytes, size_t size_bytes,
                          const rp_load_options *options);

#endif
