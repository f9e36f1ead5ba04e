// Messages between two peers, each once and in order, over packets that promise nothing.
// The messages make one stream of bytes each way. docs/formats.md describes the packets.
#ifndef REPRISE_NET_LINK_H
#define REPRISE_NET_LINK_H

#include <reprise/transport.h>

#include "base/memory.h"

enum {
    RP_LINK_WINDOW_BYTES = 128 << 10, // How much may be on its way.
    RP_LINK_PIECES = 256,
    RP_LINK_RANGES = 32,
    RP_PACKET_RANGES = 16,
    RP_PACKET_DATA_BYTES = 1000
};

// Of a stream.
typedef struct rp_range {
    uint64_t start, end;
} rp_range;

typedef struct rp_packet {
    uint16_t token; // Chosen by the guest, so that an earlier link's packets are known.
    bool closes;    // Then `time` is the status that made its sender go, or zero.
    bool echoes;
    uint16_t time, echo; // Milliseconds: the sender's, and the receiver's own as it was last heard.
    uint64_t received;   // All of the stream before this has arrived,
    uint32_t range_count;
    rp_range ranges[RP_PACKET_RANGES]; // and so have these, which ascend and do not touch.
    uint64_t offset;
    const char *data;
    size_t data_bytes;
} rp_packet;

// `bytes` has room for RP_MAX_PACKET_BYTES. Returns the size.
size_t rp_packet_write(const rp_packet *packet, char *bytes);

// False if it is malformed.
bool rp_packet_read(rp_packet *packet, const char *bytes, size_t size_bytes);

// Sets the checksum of a packet that has been altered.
void rp_packet_seal(char *bytes, size_t size_bytes);

// What one packet sent for the first time.
typedef struct rp_piece {
    rp_range range;
    uint64_t sent_at;
    bool arrived;
} rp_piece;

// All-zero is a new link, once the first group is filled in. Times are in milliseconds.
typedef struct rp_link {
    const rp_allocator *memory;
    uint16_t token;
    size_t max_message_bytes; // Of those that it receives. That and the window bound its memory.
    uint64_t heard_at;

    bool closed;     // By the other side,
    rp_status cause; // for this reason, or with RP_OK by choice.
    bool oversized;  // The next message is too long, so no more will come.
    bool failed;     // Memory ran out, and a message was not sent.
    float round_trip, spread;

    rp_buffer out;
    uint64_t out_start, sent; // Where in the stream `out` begins, and what has been in a packet.
    rp_piece pieces[RP_LINK_PIECES]; // A ring.
    uint32_t first_piece, piece_count;
    uint32_t repeats; // How many more packets are to carry the latest piece.
    uint64_t spoke_at;

    rp_buffer in;
    uint64_t in_start, taken, received;
    rp_range ranges[RP_LINK_RANGES]; // What has arrived beyond a gap.
    uint32_t range_count;
    bool owes_receipt, has_heard, has_spoken, has_round_trip;
    uint16_t their_time;
} rp_link;

void rp_link_release(rp_link *link);

void rp_link_post(rp_link *link, const void *message, size_t size_bytes);

// How much of what was posted is not known to have arrived.
uint64_t rp_link_backlog(const rp_link *link);

// Takes in a packet. False if it cannot be of this link.
bool rp_link_hear(rp_link *link, const rp_packet *packet, uint64_t now);

// The next whole message, or null. It lasts until the link hears more, and stays the next until
// rp_link_take.
const char *rp_link_peek(rp_link *link, size_t *size_bytes);
void rp_link_take(rp_link *link);

// Writes the next packet that is due, and returns its size, or zero if none is.
size_t rp_link_speak(rp_link *link, uint64_t now, char *bytes);

// Writes a packet that ends the link.
size_t rp_link_farewell(const rp_link *link, rp_status cause, char *bytes);

#endif
