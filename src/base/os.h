// All that the libraries ask of the operating system. Paths are UTF-8.
// Each `error` may be null, and its message begins with the path.
#ifndef REPRISE_BASE_OS_H
#define REPRISE_BASE_OS_H

#include "base/memory.h"

// Reads a whole file, device or pipe into the empty buffer `contents`, with a terminator that
// `size` does not count. Past `max_bytes` it gives RP_OVER_LIMIT, for a file without reading it.
// On failure the buffer is empty.
rp_status rp_os_read_file(const rp_allocator *allocator, const char *path, size_t max_bytes,
                          rp_buffer *contents, rp_error *error);

enum { RP_OS_PATH_BYTES = 4096 };

// A file that is being replaced. Readers, and the disk after a crash, see either all of the old
// contents or all of the new. A symbolic link is followed, and a device or pipe is simply written.
typedef struct rp_os_output {
    const char *path;
    int descriptor;
    int failure; // The errno of the first thing that failed.
    char target[RP_OS_PATH_BYTES];
    char temporary[RP_OS_PATH_BYTES]; // Empty when the bytes go straight to the path.
} rp_os_output;

// After a success, end with one of commit and abandon. `path` must last until then.
rp_status rp_os_output_begin(rp_os_output *output, const char *path, rp_error *error);

// Returns false once a write has failed; the commit then says why.
bool rp_os_output_write(rp_os_output *output, const void *bytes, size_t size_bytes);

// Puts what has been written in place, as a commit does, and keeps the file open: later writes go
// straight to its end. After a failure the output has ended.
rp_status rp_os_output_publish(rp_os_output *output, rp_error *error);

// Cuts a published file back to that size, where later writes go on. It fails as a write does, and
// always for a device or a pipe.
bool rp_os_output_cut(rp_os_output *output, uint64_t size_bytes);

// RP_OK, or why a write has failed.
rp_status rp_os_output_status(const rp_os_output *output, rp_error *error);

rp_status rp_os_output_commit(rp_os_output *output, rp_error *error);
void rp_os_output_abandon(rp_os_output *output);

// Time since an arbitrary moment, which never goes back.
uint64_t rp_os_clock_nanoseconds(void);

#endif
