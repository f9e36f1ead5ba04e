// What both ends of replication share: which parts of a world travel, and how they are compared.
// A channel is one kind of value in rows of 64, and both ends number a game's channels alike.
#ifndef REPRISE_NET_REPLICA_H
#define REPRISE_NET_REPLICA_H

#include <reprise/replication.h>

#include "archive/values.h"
#include "store/history.h"

enum { RP_REPLICATION_VERSION = 1 };

// Those before RP_CHANNEL_SWARM have a lane for each slot.
typedef enum rp_channel_kind {
    RP_CHANNEL_OWNER,     // A tile's actor type, in its first lane.
    RP_CHANNEL_STAMP,     // Every lane has a value.
    RP_CHANNEL_ENGINE,    // Another of the engine's columns. Only the living have this,
    RP_CHANNEL_SWITCH,    // or this,
    RP_CHANNEL_COMPONENT, // or this.
    RP_CHANNEL_TRANSFORM, // All the living have it.
    RP_CHANNEL_SWARM,
    RP_CHANNEL_RESOURCE
} rp_channel_kind;

// A top-level field that travels.
typedef struct rp_channel_field {
    const rp_shape *shape;
    const char *defaults;
    uint32_t column, offset;
} rp_channel_field;

typedef struct rp_channel {
    rp_channel_kind kind;
    uint32_t column;
    const rp_component_info *info; // Null for the engine's own.
    uint32_t field_count;
    rp_channel_field *fields;
} rp_channel;

typedef struct rp_channels {
    rp_arena arena;
    rp_channel *at;
    uint32_t count;
    uint64_t schema; // A hash of all that the two ends must agree on.
} rp_channels;

// `channels` is all zero. Release its arena after a failure too.
bool rp_channels_build(const rp_world *world, rp_channels *channels);

// One side of a comparison: a world as it is, or as it was.
typedef struct rp_side {
    const rp_world *world;
    bool past;
    const rp_image *image; // Of the past. Null is a new world.
    uint32_t tag;
} rp_side;

static inline rp_side rp_present_side(const rp_world *world) {
    return (rp_side){world, false, NULL, world->state.tag};
}

// These take any tile. A block that was never made is its column's blank, which may be null.
uint64_t rp_side_mask(const rp_side *side, uint32_t column, uint32_t tile);
rp_block_view rp_side_block(const rp_side *side, uint32_t column, uint32_t tile);

// The lanes that have a value.
uint64_t rp_channel_lanes(const rp_side *side, const rp_channel *channel, uint32_t tile);

static inline const char *rp_side_field(const rp_side *side, const rp_channel_field *field,
                                        uint32_t lane) {
    size_t size = side->world->store.columns[field->column].size;
    return rp_block_value(rp_side_block(side, field->column, lane >> 6), lane, size) +
           field->offset;
}

// The tiles of a page in which the channel may differ from `earlier`, which may be null. The caller
// owes an rp_expire_access.
uint64_t rp_channel_changes(rp_world *world, const rp_image *earlier, const rp_channel *channel,
                            uint32_t page);

// Of `lanes`, which both sides have, those that differ. `fields` gets the set of each.
uint64_t rp_channel_compare(const rp_side *a, const rp_side *b, const rp_channel *channel,
                            uint32_t tile, uint64_t lanes, uint64_t fields[64]);

// Makes the blocks of a tile, for which the world has room. Returns false if memory ran out.
bool rp_channel_prepare(rp_world *world, const rp_channel *channel, uint32_t tile);

// These four look at nothing but the parts of a value that travel.
bool rp_replica_equal(const rp_shape *shape, const char *a, uint32_t a_tag, const char *b,
                      uint32_t b_tag);
void rp_replica_copy(const rp_shape *shape, char *to, const char *from);
void rp_replica_write(rp_packer *packer, const rp_shape *shape, const char *value);
void rp_replica_read(rp_unpacker *unpacker, const rp_shape *shape, char *value);

static inline bool rp_travels(const rp_shape *shape) {
    return (shape->uses & RP_IN_REPLICATION) && shape->type->kind != RP_KIND_NATIVE;
}

// What an update says of a lane. One that is given starts from the defaults.
typedef enum rp_lane_change { RP_LANE_PATCHED, RP_LANE_GIVEN, RP_LANE_REMOVED } rp_lane_change;
enum { RP_LANE_CHANGE_COUNT = 3 };

// A packet is a checksum of the rest, the version and its kind, and then what the kind says.
enum { RP_PIECE_PACKET = 'U', RP_RECEIPT_PACKET = 'A', RP_PACKET_HEAD_BYTES = 6 };
enum { RP_PIECE_BYTES = 1100, RP_RECEIPT_PIECES = 8192 };

static inline uint64_t rp_piece_count(uint64_t update_bytes) {
    return (update_bytes + RP_PIECE_BYTES - 1) / RP_PIECE_BYTES;
}

// Writes into `room`, which is never grown.
typedef struct rp_replica_packet {
    rp_writer out;
    rp_buffer buffer;
    char room[RP_MAX_PACKET_BYTES + 1];
} rp_replica_packet;

void rp_replica_packet_begin(rp_replica_packet *packet, char kind);
void rp_replica_packet_send(rp_replica_packet *packet, rp_packet_sender *send, void *context);

// Checks the head, and reads what follows it.
rp_reader rp_replica_packet_open(const void *bytes, size_t size_bytes, char kind, rp_error *error);

// Makes a reader's failure the world's error. `what` is such as "update 7".
rp_status rp_replica_refuse(rp_world *world, const char *what, const rp_error *error);

#endif
