// A network in one process, with a clock of its own. A seed decides all that happens to a packet.
#ifndef REPRISE_TESTS_NETWORK_H
#define REPRISE_TESTS_NETWORK_H

#include <reprise/transport.h>

enum { NETWORK_NODES = 16 };

typedef struct weather {
    uint32_t delay_milliseconds;  // One way.
    uint32_t jitter_milliseconds; // Up to this is added for each packet, which reorders them.
    uint32_t loss_percent, duplicate_percent;
} weather;

typedef struct node {
    struct network *network;
    bool cut_off; // Nothing reaches it or leaves it.
    struct parcel *inbox;
} node;

// A node's index is its number as a peer, so the host is node zero.
typedef struct network {
    uint64_t random;
    uint64_t now; // Milliseconds. The test moves it.
    weather weather;
    // Sees each packet as it is sent. It may be null.
    void (*tap)(void *context, uint32_t from, uint32_t to, const void *bytes, size_t size_bytes);
    void *context;
    node nodes[NETWORK_NODES];
} network;

rp_transport network_transport(network *self, uint32_t index);

// Any size, in any node's name.
void network_send(network *self, uint32_t from, uint32_t to, const void *bytes, size_t size_bytes);

// A number below `bound`.
uint32_t network_random(network *self, uint32_t bound);

// Frees the packets that are still on their way.
void network_release(network *self);

#endif
