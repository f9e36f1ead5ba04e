// ENet's functions.
#ifndef REPRISE_NET_UDP_LIBRARY_H
#define REPRISE_NET_UDP_LIBRARY_H

#include "base/shared_library.h"

#include <enet/enet.h>

#define RP_ENET_FUNCTIONS(X)                                                                       \
    X(enet_address_set_host)                                                                       \
    X(enet_host_connect)                                                                           \
    X(enet_host_create)                                                                            \
    X(enet_host_destroy)                                                                           \
    X(enet_host_flush)                                                                             \
    X(enet_host_service)                                                                           \
    X(enet_initialize)                                                                             \
    X(enet_linked_version)                                                                         \
    X(enet_packet_create)                                                                          \
    X(enet_packet_destroy)                                                                         \
    X(enet_peer_reset)                                                                             \
    X(enet_peer_send)                                                                              \
    X(enet_peer_timeout)

typedef struct rp_enet_functions {
    RP_ENET_FUNCTIONS(RP_FUNCTION_POINTER)
} rp_enet_functions;

extern rp_enet_functions rp_enet; // Filled by rp_enet_load.

// Returns what is wrong, or null.
const char *rp_enet_load(void);

#endif
