// How a session's packets travel. A transport may lose, delay, reorder and duplicate them.
// These are in Reprise::net.
#ifndef REPRISE_TRANSPORT_H
#define REPRISE_TRANSPORT_H

#include <reprise/base.h>

RP_BEGIN_DECLARATIONS

/// No packet is larger, so each fits in one datagram on any usual path.
#define RP_MAX_PACKET_BYTES 1150

/// The transport numbers its peers as it likes, but to a guest the host is peer zero. No call may
/// block.
typedef struct rp_transport {
    void (*send)(void *context, uint64_t peer, const void *bytes, size_t size_bytes);
    /// Takes the next packet that has arrived, and returns its size, or zero if there is none. Of
    /// one that is larger than `capacity` it need copy nothing.
    size_t (*receive)(void *context, uint64_t *peer, void *bytes, size_t capacity);
    /// The session has done with this peer. It may be null.
    void (*forget)(void *context, uint64_t peer);
    /// Milliseconds since any moment. Null means the system's clock.
    uint64_t (*clock)(void *context);
    void *context;
} rp_transport;

/// The built-in transport: ENet over UDP, on IPv4.
typedef struct rp_udp rp_udp;

/// The port of an address that gives none.
#define RP_DEFAULT_PORT 7667

/// The first opens a host's end, and the second a guest's. An address is "HOST:PORT", "HOST" or
/// ":PORT", and null leaves out both. The host is 127.0.0.1 unless it is given, and "0.0.0.0"
/// listens on every interface. Port 0 listens on any that is free. Looking up a name may block.
/// `error` may be null. Both return null on failure, which is RP_NOT_PRESENT if ENet is not
/// installed.
RP_API rp_udp *rp_udp_listen(const char *address, rp_error *error);
RP_API rp_udp *rp_udp_connect(const char *address, rp_error *error);

/// Closes the socket. Destroy its session first. Null is ignored.
RP_API void rp_udp_close(rp_udp *udp);

/// The `transport` for a session's options. It keeps a peer that it has answered until `forget`,
/// however long that is silent.
RP_API rp_transport rp_udp_transport(rp_udp *udp);

/// What it listens on or connects to, such as "127.0.0.1:7667". It lasts until the close.
RP_API const char *rp_udp_address(const rp_udp *udp);

/// Sleeps until a packet arrives, or for so long.
RP_API void rp_udp_wait(rp_udp *udp, uint32_t milliseconds);

RP_END_DECLARATIONS

#endif
