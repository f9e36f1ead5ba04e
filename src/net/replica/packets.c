// The head that the packets of both ends have.
#include "net/replica/replica.h"

#include "content/compression.h"

enum { CHECKSUM_BYTES = 4 };

static uint32_t checksum_of(const char *packet, size_t size_bytes) {
    return (uint32_t)rp_checksum(packet + CHECKSUM_BYTES, size_bytes - CHECKSUM_BYTES);
}

void rp_replica_packet_begin(rp_replica_packet *packet, char kind) {
    packet->buffer = (rp_buffer){packet->room, RP_PACKET_HEAD_BYTES, sizeof packet->room};
    packet->out = (rp_writer){NULL, &packet->buffer, false};
    packet->room[CHECKSUM_BYTES] = RP_REPLICATION_VERSION;
    packet->room[CHECKSUM_BYTES + 1] = kind;
}

void rp_replica_packet_send(rp_replica_packet *packet, rp_packet_sender *send, void *context) {
    rp_put_bits(packet->room, checksum_of(packet->room, packet->buffer.size), CHECKSUM_BYTES);
    send(context, packet->room, packet->buffer.size);
}

rp_reader rp_replica_packet_open(const void *bytes, size_t size_bytes, char kind, rp_error *error) {
    const char *packet = bytes;
    rp_reader in = {"", "", error};
    if (!packet || size_bytes < RP_PACKET_HEAD_BYTES || size_bytes > RP_MAX_PACKET_BYTES ||
        rp_get_bits(packet, CHECKSUM_BYTES) != checksum_of(packet, size_bytes)) {
        rp_reader_fail(&in, RP_BAD_INPUT, "it is damaged, or is not one of replication");
        return in;
    }
    int version = (uint8_t)packet[CHECKSUM_BYTES];
    if (version != RP_REPLICATION_VERSION)
        rp_reader_fail(&in, version ? RP_NEWER_VERSION : RP_BAD_INPUT,
                       "it is of format version %d, and this Reprise reads only version %d",
                       version, RP_REPLICATION_VERSION);
    if (packet[CHECKSUM_BYTES + 1] != kind)
        rp_reader_fail(&in, RP_BAD_INPUT, "it is not from a %s",
                       kind == RP_PIECE_PACKET ? "replicator" : "mirror");
    return (rp_reader){packet + RP_PACKET_HEAD_BYTES, packet + size_bytes, error};
}

rp_status rp_replica_refuse(rp_world *world, const char *what, const rp_error *error) {
    // Readers word their complaints for files.
    static const char of_a_file[] = "the file is damaged: ";
    bool damaged = !strncmp(error->message, of_a_file, sizeof of_a_file - 1);
    return rp_world_fail(world, error->status, "%s was refused: %s%s", what,
                         damaged ? "it is malformed: " : "",
                         error->message + (damaged ? sizeof of_a_file - 1 : 0));
}
