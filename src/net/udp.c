// The built-in transport. ENet tells its peers apart and carries bare packets, and
// nothing more: order, repeats, pace and timeouts are the session's.
// ENet has no calls for turning those off, so this sets members of its host and its peers that it
// does not document. tests/wire/test_udp.c checks what gets through, and who is dropped.
#include <reprise/transport.h>

#include "base/message.h"
#include "base/os.h"
#include "net/udp_library.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum {
    SLOTS = 128,
    // For a connection that has led to nothing. The guest begins again before the host lets go.
    GUEST_PATIENCE_MILLISECONDS = 2000,
    HOST_PATIENCE_MILLISECONDS = 3000,
    WAITING_BYTES = 512 << 10,
    MAX_EVENTS_PASSED = 256,
    MAX_HOST_BYTES = 253
};

// ENet would cut our packets into fragments on a narrower path, and keep each until acknowledged.
enum {
    LEAST_MTU = RP_MAX_PACKET_BYTES + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment)
};
_Static_assert(LEAST_MTU <= (int)ENET_HOST_DEFAULT_MTU, "a packet must fit in one datagram");

// Of one of ENet's peers.
typedef struct slot {
    uint64_t number; // Its index plus a multiple of SLOTS that is never used again.
    uint64_t since;  // When it was first seen, or zero.
    bool answered;   // The host has sent something, and so its session knows of this peer.
} slot;

struct rp_udp {
    ENetHost *host;
    ENetAddress address;
    bool listens;
    uint64_t connections;
    char text[sizeof "255.255.255.255:65535"];
    slot slots[SLOTS];
};

static uint64_t read_clock(void) {
    return 1 + rp_os_clock_nanoseconds() / 1000000;
}

// Zero for a command that we never send.
static size_t command_bytes(const uint8_t *command, size_t left_bytes) {
    enum { HEAD = sizeof(ENetProtocolSendUnsequenced) };
    switch (*command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
        return sizeof(ENetProtocolAcknowledge);
    case ENET_PROTOCOL_COMMAND_CONNECT:
        return sizeof(ENetProtocolConnect);
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
        return sizeof(ENetProtocolVerifyConnect);
    case ENET_PROTOCOL_COMMAND_PING:
        return sizeof(ENetProtocolPing);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return left_bytes < HEAD ? 0 : HEAD + (size_t)(command[HEAD - 2] << 8 | command[HEAD - 1]);
    default:
        return 0;
    }
}

// ENet holds ordered packets and fragments until their turn, and its limits count only their
// data, which may be none. So it is not shown a datagram that has any.
static int ENET_CALLBACK is_foreign(ENetHost *host, ENetEvent *event) {
    const uint8_t *bytes = host->receivedData;
    size_t size_bytes = host->receivedDataLength;
    size_t at = *bytes << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                    ? sizeof(ENetProtocolHeader)
                    : offsetof(ENetProtocolHeader, sentTime);
    (void)event;
    for (int count = 0; at < size_bytes && count < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS; count++) {
        size_t used = command_bytes(bytes + at, size_bytes - at);
        if (!used)
            break;
        at += used;
    }
    return at != size_bytes;
}

static void drop(rp_udp *udp, size_t index) {
    rp_enet.enet_peer_reset(&udp->host->peers[index]);
    udp->slots[index] = (slot){0};
}

static void drop_idlers(rp_udp *udp) {
    uint64_t now = read_clock();
    uint64_t patience = udp->listens ? HOST_PATIENCE_MILLISECONDS : GUEST_PATIENCE_MILLISECONDS;
    for (size_t i = 0; i < udp->host->peerCount; i++) {
        slot *each = &udp->slots[i];
        if (udp->host->peers[i].state == ENET_PEER_STATE_DISCONNECTED)
            *each = (slot){0};
        else if (!each->since)
            each->since = now;
        else if (!each->answered && now - each->since > patience)
            drop(udp, i);
    }
}

static void greet(rp_udp *udp, ENetPeer *peer) {
    size_t index = peer->incomingPeerID;
    udp->slots[index] = (slot){.number = udp->listens ? ++udp->connections * SLOTS + index : 0,
                               .since = read_clock()};
    rp_enet.enet_peer_timeout(peer, 0, UINT32_MAX, UINT32_MAX);
    if (peer->mtu < LEAST_MTU)
        drop(udp, index);
}

static ENetPeer *find_peer(rp_udp *udp, uint64_t number) {
    size_t index = number % SLOTS;
    return index < udp->host->peerCount && udp->slots[index].number == number &&
                   (number || !udp->listens)
               ? &udp->host->peers[index]
               : NULL;
}

// The packet leaves at once, so nothing waits in ENet's queues.
static void send_packet(void *context, uint64_t number, const void *bytes, size_t size_bytes) {
    rp_udp *udp = context;
    ENetPeer *peer = find_peer(udp, number);
    if (!peer)
        return;
    if (!udp->listens && peer->state == ENET_PEER_STATE_DISCONNECTED)
        rp_enet.enet_host_connect(udp->host, &udp->address, 1, 0);
    udp->slots[peer->incomingPeerID].answered |= udp->listens;
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    ENetPacket *packet =
        rp_enet.enet_packet_create(bytes, size_bytes, ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet && rp_enet.enet_peer_send(peer, 0, packet))
        rp_enet.enet_packet_destroy(packet);
    rp_enet.enet_host_flush(udp->host);
}

// An error is that of one datagram, such as one that is too long, so the next is tried.
static size_t receive_packet(void *context, uint64_t *number, void *bytes, size_t capacity) {
    rp_udp *udp = context;
    for (int passed = 0; passed < MAX_EVENTS_PASSED; passed++) {
        ENetEvent event;
        // Else each connection makes ENet send every peer a notice, and keep that too.
        udp->host->recalculateBandwidthLimits = 0;
        if (!rp_enet.enet_host_service(udp->host, &event, 0))
            break;
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            greet(udp, event.peer);
        if (event.type != ENET_EVENT_TYPE_RECEIVE)
            continue;
        slot *sender = &udp->slots[event.peer->incomingPeerID];
        size_t size_bytes = event.packet->dataLength;
        if (size_bytes && size_bytes <= capacity)
            memcpy(bytes, event.packet->data, size_bytes);
        rp_enet.enet_packet_destroy(event.packet);
        sender->answered |= !udp->listens;
        *number = sender->number;
        if (size_bytes)
            return size_bytes;
    }
    drop_idlers(udp);
    return 0;
}

// The other side is not told. At such a notice ENet throws away what it has not yet handed over,
// which would be the session's farewell.
static void forget_peer(void *context, uint64_t number) {
    if (find_peer(context, number))
        drop(context, number % SLOTS);
}

static const char *read_port(const char *text, bool listens, uint16_t *port) {
    size_t digits = strspn(text, "0123456789");
    unsigned long number = digits && digits <= 5 && !text[digits] ? strtoul(text, NULL, 10) : 65536;
    *port = (uint16_t)number;
    if (number > UINT16_MAX || (!number && !listens))
        return listens ? "the port must be a number from 0 to 65535"
                       : "the port must be a number from 1 to 65535";
    return NULL;
}

static const char *read_host(const char *name, ENetAddress *address) {
    if (inet_pton(AF_INET, name, &address->host) == 1)
        return NULL;
    if (!name[strspn(name, "0123456789.")])
        return "an IPv4 address is four numbers from 0 to 255, such as 127.0.0.1";
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_")])
        return "a host's name has only letters, digits, dots and hyphens";
    return rp_enet.enet_address_set_host(address, name) ? "no IPv4 host of that name was found"
                                                        : NULL;
}

// Returns what is wrong, or null.
static const char *read_address(const char *text, bool listens, ENetAddress *address) {
    size_t length = strcspn(text, ":");
    if (text[length] && strchr(text + length + 1, ':'))
        return "write it as HOST:PORT, HOST or :PORT; IPv6 is not supported";
    if (length > MAX_HOST_BYTES)
        return "the host's name is too long";
    char name[MAX_HOST_BYTES + 1] = {0};
    memcpy(name, text, length);
    address->port = RP_DEFAULT_PORT;
    const char *flaw = text[length] ? read_port(text + length + 1, listens, &address->port) : NULL;
    if (flaw || (flaw = read_host(length ? name : "127.0.0.1", address)))
        return flaw;
    return address->host == ENET_HOST_BROADCAST || (!listens && address->host == ENET_HOST_ANY)
               ? "that is not the address of one machine"
               : NULL;
}

static void write_address(rp_udp *udp) {
    const uint8_t *host = (const uint8_t *)&udp->address.host;
    snprintf(udp->text, sizeof udp->text, "%d.%d.%d.%d:%d", host[0], host[1], host[2], host[3],
             udp->address.port);
}

static bool open_socket(rp_udp *udp) {
    // A guest of this machine's host is no more open to others than that is.
    bool is_local = ntohl(udp->address.host) >> 24 == INADDR_LOOPBACK >> 24;
    ENetAddress own = {is_local ? htonl(INADDR_LOOPBACK) : ENET_HOST_ANY, ENET_PORT_ANY};
    ENetHost *host = udp->host = rp_enet.enet_host_create(udp->listens ? &udp->address : &own,
                                                          udp->listens ? SLOTS : 1, 1, 0, 0);
    if (!host)
        return false;
    fcntl(host->socket, F_SETFD, FD_CLOEXEC);
    host->intercept = is_foreign;
    host->maximumPacketSize = RP_MAX_PACKET_BYTES;
    host->maximumWaitingData = WAITING_BYTES;
    host->duplicatePeers = udp->listens ? SLOTS : 0;
    if (udp->listens)
        udp->address.port = host->address.port;
    return true;
}

static const char *explain(int failure) {
    return failure == EADDRINUSE      ? "the port is in use; choose another, or 0 for any"
           : failure == EADDRNOTAVAIL ? "that is not an address of this machine"
                                      : strerror(failure);
}

static rp_udp *create(const char *address, bool listens, rp_error *error) {
    const char *what = listens ? "listen on" : "connect to", *flaw = rp_enet_load();
    if (flaw) {
        rp_error_set(error, RP_NOT_PRESENT,
                     "playing online needs ENet (libenet7 on Debian), which cannot be opened: %s",
                     flaw);
        return NULL;
    }
    rp_udp *udp = rp_allocate(NULL, sizeof *udp);
    if (!udp) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "cannot %s the network: out of memory", what);
        return NULL;
    }
    udp->listens = listens;
    flaw = read_address(address ? address : "", listens, &udp->address);
    write_address(udp);
    if (flaw) {
        rp_error_set(error, RP_INVALID_ARGUMENT, "cannot %s \"%.300s\": %s", what,
                     address ? address : "", flaw);
    } else if (!open_socket(udp)) {
        rp_error_set(error, RP_IO_ERROR, "cannot %s %s: %s", what, udp->text, explain(errno));
    } else {
        write_address(udp);
        return udp;
    }
    rp_udp_close(udp);
    return NULL;
}

rp_udp *rp_udp_listen(const char *address, rp_error *error) {
    return create(address, true, error);
}

rp_udp *rp_udp_connect(const char *address, rp_error *error) {
    return create(address, false, error);
}

void rp_udp_close(rp_udp *udp) {
    if (!udp)
        return;
    if (udp->host)
        rp_enet.enet_host_destroy(udp->host);
    rp_release(NULL, udp, sizeof *udp);
}

rp_transport rp_udp_transport(rp_udp *udp) {
    return (rp_transport){
        .send = send_packet, .receive = receive_packet, .forget = forget_peer, .context = udp};
}

const char *rp_udp_address(const rp_udp *udp) {
    return udp->text;
}

void rp_udp_wait(rp_udp *udp, uint32_t milliseconds) {
    if (enet_list_empty(&udp->host->dispatchQueue))
        poll(&(struct pollfd){.fd = udp->host->socket, .events = POLLIN}, 1,
             milliseconds < INT_MAX ? (int)milliseconds : INT_MAX);
}
