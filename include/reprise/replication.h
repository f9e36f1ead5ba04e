// Replication: one world, the source, shown in others, its mirrors, which simulate nothing.
// Packets may be lost, delayed, reordered and duplicated, and none is larger than
// RP_MAX_PACKET_BYTES. These calls are for the host, between ticks, and are in Reprise::net. Each
// reports through rp_world_error.
#ifndef REPRISE_REPLICATION_H
#define REPRISE_REPLICATION_H

#include <reprise/transport.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// The source's end and the mirror's end of one connection. Make both anew for each connection, and
/// destroy each before its world, which gives it its memory.
typedef struct rp_replicator rp_replicator;
typedef struct rp_mirror rp_mirror;

/// Takes a packet for the other end. The bytes last for the call, in which it must not change the
/// sender's world.
typedef void rp_packet_sender(void *context, const void *bytes, size_t size_bytes);

/// For rp_replicator_create.
typedef struct rp_replicator_options {
    rp_packet_sender *send;
    void *context;
    uint32_t max_packets; ///< How many one rp_replicator_send may send. Zero means 128.
} rp_replicator_options;

/// Makes the source's end, or returns null. A world can have any number, made at any time.
RP_API rp_replicator *rp_replicator_create(rp_world *source, const rp_replicator_options *options);

/// Frees the replicator. Null is ignored.
RP_API void rp_replicator_destroy(rp_replicator *replicator);

/// Sends an update: all that has changed since the last one that was acknowledged. While a large
/// update is under way, it sends what the mirror lacks of that instead. A failure loses nothing.
RP_API rp_status rp_replicator_send(rp_replicator *replicator);

/// Takes a packet from the mirror. RP_BAD_INPUT or RP_NEWER_VERSION if it had to be dropped.
RP_API rp_status rp_replicator_receive(rp_replicator *replicator, const void *bytes,
                                       size_t size_bytes);

/// For rp_mirror_create.
typedef struct rp_mirror_options {
    rp_packet_sender *send;
    void *context;
    size_t max_update_bytes; ///< A larger update is refused. Zero means 64 MiB.
} rp_mirror_options;

/// Makes the mirror's end, or returns null. `world` is of the source's game. The first update
/// replaces its actors.
RP_API rp_mirror *rp_mirror_create(rp_world *world, const rp_mirror_options *options);

/// Leaves the world as it is. Null is ignored.
RP_API void rp_mirror_destroy(rp_mirror *mirror);

/// Takes a packet from the source, and applies the update that it completes, if any. Hooks run
/// then. A packet that is late or repeated is ignored. RP_INCOMPATIBLE (another schema),
/// RP_BAD_INPUT, RP_NEWER_VERSION, RP_OVER_LIMIT and RP_OUT_OF_MEMORY leave the world unchanged,
/// and the mirror can go on. After RP_FAULT the update is applied, but a hook has stopped the
/// world.
RP_API rp_status rp_mirror_receive(rp_mirror *mirror, const void *bytes, size_t size_bytes);

/// Sends one packet that says what has arrived. Call it about as often as updates are sent.
RP_API void rp_mirror_acknowledge(rp_mirror *mirror);

/// The number of the last update that was applied, which only rises. Zero before the first.
RP_API uint64_t rp_mirror_update_number(const rp_mirror *mirror);

RP_END_DECLARATIONS

#endif
