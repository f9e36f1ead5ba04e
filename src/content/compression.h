// zstd and checksums, for saves and replays. All memory comes from the given allocator.
#ifndef REPRISE_CONTENT_COMPRESSION_H
#define REPRISE_CONTENT_COMPRESSION_H

#include "base/memory.h"

// Appends one zstd frame to `out`. Returns false if memory ran out, with `out->size` as it was.
bool rp_compress(const rp_allocator *allocator, const void *bytes, size_t size_bytes,
                 rp_buffer *out);

// Appends what a frame holds to `out`. `expected_bytes` may be a lie: memory grows only with what
// the frame really gives, and never past that. The caller compares it with its own limit first.
// Gives RP_BAD_INPUT unless the bytes are exactly one frame of exactly that many bytes, or
// RP_OUT_OF_MEMORY. On failure `out->size` is as it was.
rp_status rp_decompress(const rp_allocator *allocator, const void *frame, size_t frame_bytes,
                        uint64_t expected_bytes, rp_buffer *out);

// XXH3, of 64 bits. Frames have no checksum of their own.
uint64_t rp_checksum(const void *bytes, size_t size_bytes);

#endif
