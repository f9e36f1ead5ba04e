// A source and a mirror, joined by a line on which packets wait until a test delivers them.
#ifndef TESTS_REPLICATION_LINE_H
#define TESTS_REPLICATION_LINE_H

#include <reprise/replication.h>
#include <reprise/reprise.h>

#include "saves/meter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(status) assert_string_equal(rp_status_text(status), rp_status_text(RP_OK))

typedef struct packet {
    size_t size;
    char bytes[RP_MAX_PACKET_BYTES];
} packet;

typedef struct line {
    rp_world *source, *world;
    rp_replicator *replicator;
    rp_mirror *mirror;
    meter heap;         // The mirror's.
    rp_buffer down, up; // Packets on their way to the mirror, and from it.
    rp_buffer sent;     // Every byte that the source has sent.
} line;

void line_open(line *ends, rp_world *source, uint32_t max_packets);

// Fails if the mirror has leaked. It leaves the source.
void line_close(line *ends);

// An rp_packet_sender whose context is a buffer of packets.
void post(void *queue, const void *bytes, size_t size_bytes);

static inline size_t count_of(const rp_buffer *queue) {
    return queue->size / sizeof(packet);
}

packet take(rp_buffer *queue, size_t index);

// Delivers all that is on its way down, and returns the last failure.
rp_status deliver(line *ends);
void acknowledge(line *ends);

// One update and its acknowledgement, after which the two must look alike. Returns its bytes.
size_t synchronise(line *ends);

// All that should travel, as text, found through the public API alone. Release it.
rp_buffer view_of(rp_world *world);
void assert_view(rp_world *world, const rp_buffer *expected);
void assert_mirrored(const line *ends);

bool contains(const rp_buffer *bytes, const void *pattern, size_t size_bytes);

#endif
