// The bytes of a packet. Reading one allocates nothing.
#include "net/link.h"

#include "archive/wire.h"
#include "content/compression.h"

enum { CHECKSUM_BYTES = 4, FIXED_BYTES = CHECKSUM_BYTES + 7 };
// The first byte after the checksum is the number of ranges, with these.
enum { CLOSES = 0x20, ECHOES = 0x40, RANGE_COUNT = 0x1F };

#define MAX_OFFSET (UINT64_C(1) << 56)

static char *put_number(char *at, uint64_t number) {
    for (; number > 0x7F; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at = (char)number;
    return at + 1;
}

static uint32_t checksum_of(const char *bytes, size_t size_bytes) {
    return (uint32_t)rp_checksum(bytes + CHECKSUM_BYTES, size_bytes - CHECKSUM_BYTES);
}

void rp_packet_seal(char *bytes, size_t size_bytes) {
    if (size_bytes >= CHECKSUM_BYTES)
        rp_put_bits(bytes, checksum_of(bytes, size_bytes), CHECKSUM_BYTES);
}

size_t rp_packet_write(const rp_packet *packet, char *bytes) {
    char *at = bytes + CHECKSUM_BYTES;
    *at = (char)(packet->range_count | (packet->closes ? CLOSES : 0u) |
                 (packet->echoes ? ECHOES : 0u));
    rp_put_bits(at + 1, packet->token, 2);
    rp_put_bits(at + 3, packet->time, 2);
    rp_put_bits(at + 5, packet->echo, 2);
    at = put_number(bytes + FIXED_BYTES, packet->received);
    uint64_t end = packet->received;
    for (const rp_range *range = packet->ranges; range < packet->ranges + packet->range_count;
         end = range++->end)
        at = put_number(put_number(at, range->start - end), range->end - range->start);
    if (packet->data_bytes) {
        at = put_number(at, packet->offset);
        memcpy(at, packet->data, packet->data_bytes);
    }
    size_t size_bytes = (size_t)(at - bytes) + packet->data_bytes;
    rp_packet_seal(bytes, size_bytes);
    return size_bytes;
}

bool rp_packet_read(rp_packet *packet, const char *bytes, size_t size_bytes) {
    if (size_bytes <= FIXED_BYTES || size_bytes > RP_MAX_PACKET_BYTES ||
        rp_get_bits(bytes, CHECKSUM_BYTES) != checksum_of(bytes, size_bytes))
        return false;
    const char *at = bytes + CHECKSUM_BYTES;
    uint8_t flags = (uint8_t)*at;
    *packet = (rp_packet){.range_count = flags & RANGE_COUNT,
                          .closes = flags & CLOSES,
                          .echoes = flags & ECHOES,
                          .token = (uint16_t)rp_get_bits(at + 1, 2),
                          .time = (uint16_t)rp_get_bits(at + 3, 2),
                          .echo = (uint16_t)rp_get_bits(at + 5, 2)};
    if (flags > (CLOSES | ECHOES | RANGE_COUNT) || packet->range_count > RP_PACKET_RANGES)
        return false;
    rp_error flaw;
    flaw.status = RP_OK;
    rp_reader in = {bytes + FIXED_BYTES, bytes + size_bytes, &flaw};
    uint64_t end = packet->received = rp_read_number(&in, MAX_OFFSET);
    for (rp_range *range = packet->ranges; range < packet->ranges + packet->range_count; range++) {
        range->start = end + rp_read_number(&in, RP_LINK_WINDOW_BYTES);
        end = range->end = range->start + rp_read_number(&in, RP_LINK_WINDOW_BYTES);
    }
    if (rp_reader_has_more(&in)) {
        packet->offset = rp_read_number(&in, MAX_OFFSET);
        packet->data = in.next;
        packet->data_bytes = (size_t)(in.end - in.next);
    }
    return rp_reader_ok(&in) && packet->data_bytes <= RP_PACKET_DATA_BYTES;
}
