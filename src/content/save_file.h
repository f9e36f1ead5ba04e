// The container of a save: a header, and an archive as one zstd frame. See docs/formats.md.
#ifndef REPRISE_CONTENT_SAVE_FILE_H
#define REPRISE_CONTENT_SAVE_FILE_H

#include "base/memory.h"

// The first bytes of each kind of file. A transfer as text changes one of them.
#define RP_SAVE_MAGIC "\x89RPS\r\n\x1A\n"
#define RP_REPLAY_MAGIC "\x89RPR\r\n\x1A\n"

enum { RP_MAGIC_BYTES = 8, RP_SAVE_VERSION = 1, RP_SAVE_HEADER_BYTES = 40 };

// Fills the empty buffer `file`. Returns false if memory ran out. Release it in either case.
bool rp_save_wrap(const rp_allocator *allocator, const void *archive, size_t size_bytes,
                  rp_buffer *file);

// Fills the empty buffer `archive`, which is to be released in either case. The message does not
// name the file.
rp_status rp_save_unwrap(const rp_allocator *allocator, const void *file, size_t size_bytes,
                         uint64_t max_bytes, rp_buffer *archive, rp_error *error);

#endif
