// A world's whole state as portable bytes: what a save holds, before compression.
// docs/formats.md describes the bytes. Nothing here needs more than the core does.
#ifndef REPRISE_ARCHIVE_ARCHIVE_H
#define REPRISE_ARCHIVE_ARCHIVE_H

#include <reprise/save.h>

#include "base/memory.h"

enum { RP_ARCHIVE_VERSION = 2 };

// Appends the state to `out`, which uses the world's allocator, between a `suspend` and a `resume`.
// The same state always gives the same bytes, unhashed fields and NaNs' payloads aside.
rp_status rp_archive_write(rp_world *world, rp_buffer *out);

// As rp_world_load_bytes, for such bytes. `options->max_bytes` is for the caller.
rp_status rp_archive_read(rp_world *world, const void *bytes, size_t size_bytes,
                          const rp_load_options *options);

// The same two for a part of a world.
rp_status rp_archive_write_part(rp_world *world, const rp_part *part, rp_buffer *out);
rp_status rp_archive_read_part(rp_world *world, const void *bytes, size_t size_bytes,
                               const rp_load_options *options, rp_actor *root);

#endif
