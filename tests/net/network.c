#include "net/network.h"

#include <stdlib.h>
#include <string.h>

// An inbox is in the order of arrival.
typedef struct parcel {
    struct parcel *next;
    uint64_t arrival;
    uint32_t from;
    size_t size_bytes;
    char bytes[];
} parcel;

uint32_t network_random(network *self, uint32_t bound) {
    self->random = self->random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((self->random >> 32) * bound >> 32);
}

static void post(network *self, uint32_t from, uint32_t to, const void *bytes, size_t size_bytes) {
    parcel *sent = malloc(sizeof *sent + size_bytes), **link = &self->nodes[to].inbox;
    if (!sent)
        abort();
    sent->arrival = self->now + self->weather.delay_milliseconds +
                    network_random(self, self->weather.jitter_milliseconds + 1);
    sent->from = from;
    sent->size_bytes = size_bytes;
    memcpy(sent->bytes, bytes, size_bytes);
    while (*link && (*link)->arrival <= sent->arrival)
        link = &(*link)->next;
    sent->next = *link;
    *link = sent;
}

void network_send(network *self, uint32_t from, uint32_t to, const void *bytes, size_t size_bytes) {
    if (self->tap)
        self->tap(self->context, from, to, bytes, size_bytes);
    if (self->nodes[from].cut_off || self->nodes[to].cut_off ||
        network_random(self, 100) < self->weather.loss_percent)
        return;
    post(self, from, to, bytes, size_bytes);
    if (network_random(self, 100) < self->weather.duplicate_percent)
        post(self, from, to, bytes, size_bytes);
}

static void send_packet(void *context, uint64_t peer, const void *bytes, size_t size_bytes) {
    node *sender = context;
    if (peer >= NETWORK_NODES || size_bytes > RP_MAX_PACKET_BYTES)
        abort();
    network_send(sender->network, (uint32_t)(sender - sender->network->nodes), (uint32_t)peer,
                 bytes, size_bytes);
}

static size_t receive_packet(void *context, uint64_t *peer, void *bytes, size_t capacity) {
    node *receiver = context;
    parcel *first = receiver->inbox;
    if (!first || first->arrival > receiver->network->now)
        return 0;
    size_t size_bytes = first->size_bytes;
    if (size_bytes <= capacity)
        memcpy(bytes, first->bytes, size_bytes);
    *peer = first->from;
    receiver->inbox = first->next;
    free(first);
    return size_bytes;
}

static uint64_t read_clock(void *context) {
    return ((node *)context)->network->now;
}

rp_transport network_transport(network *self, uint32_t index) {
    self->nodes[index].network = self;
    return (rp_transport){.send = send_packet,
                          .receive = receive_packet,
                          .clock = read_clock,
                          .context = &self->nodes[index]};
}

void network_release(network *self) {
    for (node *each = self->nodes; each < self->nodes + NETWORK_NODES; each++) {
        for (parcel *first; (first = each->inbox); free(first))
            each->inbox = first->next;
    }
}
