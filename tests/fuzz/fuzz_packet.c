// The reader of packets, and a link that hears them while it sends. Each packet is a byte for its
// length, and all of it but the checksum. With the byte's top bit, it is padded with data.
#include "trial.h"

#include "net/link.h"

#include <string.h>

enum { MAX_MESSAGE_BYTES = 5000, CHECKSUM_BYTES = 4, PADDING_BYTES = 990, MAX_PACKETS = 200 };

static void hear(rp_link *link, const char *bytes, size_t size_bytes, uint64_t now) {
    rp_packet packet;
    if (rp_packet_read(&packet, bytes, size_bytes))
        rp_link_hear(link, &packet, now);
    for (size_t length; rp_link_peek(link, &length); rp_link_take(link))
        insist(length <= MAX_MESSAGE_BYTES, "a message is within the limit");
}

static void speak(rp_link *link, uint64_t now) {
    static const char message[700];
    char bytes[RP_MAX_PACKET_BYTES];
    rp_link_post(link, message, now % sizeof message);
    for (size_t size_bytes; (size_bytes = rp_link_speak(link, now, bytes));)
        insist(rp_packet_read(&(rp_packet){0}, bytes, size_bytes), "a link sends sound packets");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    meter heap = {.cap_bytes = (size_t)8 * RP_LINK_WINDOW_BYTES};
    rp_allocator memory = meter_allocator(&heap);
    rp_link link = {.memory = &memory, .max_message_bytes = MAX_MESSAGE_BYTES};
    uint64_t now = 1;
    for (size_t at = 0, count = 0; at < size_bytes && count < MAX_PACKETS; count++, now += 7) {
        char packet[2 * RP_MAX_PACKET_BYTES] = {0};
        size_t length = bytes[at] & 0x7F, padding = bytes[at] & 0x80 ? PADDING_BYTES : 0;
        at++;
        length = length < size_bytes - at ? length : size_bytes - at;
        memcpy(packet + CHECKSUM_BYTES, bytes + at, length);
        at += length;
        rp_packet_seal(packet, CHECKSUM_BYTES + length + padding);
        speak(&link, now);
        hear(&link, packet, CHECKSUM_BYTES + length + padding, now);
    }
    rp_link_release(&link);
    insist(!heap.refused, "memory is bounded");
    insist(!heap.live_bytes, "nothing leaks");
    return 0;
}
