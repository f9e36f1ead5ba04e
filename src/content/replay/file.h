// The bytes of a replay: a header, and then chunks, each with its checksum. docs/formats.md
// describes them.
#ifndef REPRISE_CONTENT_REPLAY_FILE_H
#define REPRISE_CONTENT_REPLAY_FILE_H

#include "archive/wire.h"

enum { RP_REPLAY_VERSION = 1, RP_REPLAY_HEADER_BYTES = 16 };

typedef enum rp_chunk_kind {
    RP_CHUNK_START,
    RP_CHUNK_TICK,
    RP_CHUNK_KEYFRAME,
    RP_CHUNK_END,
    RP_CHUNK_PLAN // The time step and intake of the ticks that follow.
} rp_chunk_kind;

// The flags that begin a plan.
enum { RP_PLAN_DURATION = 1, RP_PLAN_INTAKE = 2, RP_PLAN_SAME_INTAKE = 4 };

// A longer intake is written out again, so that the work of playing is in proportion to the file.
enum { RP_MAX_REPEATED_BYTES = 4096 };

// Each checksum takes in the one before it, which `*chain` carries from call to call.
void rp_replay_write_header(rp_writer *out, uint32_t *chain);
void rp_replay_write_chunk(rp_writer *out, uint32_t *chain, rp_chunk_kind kind,
                           const rp_buffer *body);

typedef struct rp_chunk_reader {
    rp_reader in;
    uint32_t chain;
    bool unchecked; // Checksums are passed over.
} rp_chunk_reader;

bool rp_replay_read_header(rp_chunk_reader *reader);

// Returns false at damage, which fails the reader, and where the bytes run out, which does not.
bool rp_replay_read_chunk(rp_chunk_reader *reader, rp_chunk_kind *kind, rp_reader *body);

// Whether the bytes ran out inside a chunk that is not of this kind.
bool rp_replay_cut_in_other_chunk(const rp_chunk_reader *reader, rp_chunk_kind kind);

#endif
