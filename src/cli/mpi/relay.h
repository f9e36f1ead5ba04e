// What passes between the tool and reprise-mpi, over the socket that is the latter's standard
// input: frames, each followed by `size_bytes` of body.
#ifndef REPRISE_CLI_MPI_RELAY_H
#define REPRISE_CLI_MPI_RELAY_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

typedef struct rp_frame {
    uint32_t rank; // That of the other end.
    uint32_t tag;
    uint64_t size_bytes;
} rp_frame;

// The relay's first frame has its own rank, and the number of ranks for a tag. The tool's last has
// this tag.
enum { RP_TAG_FINALIZE };

static inline bool rp_socket_send(int socket, const void *bytes, size_t size_bytes) {
    for (size_t sent = 0; sent < size_bytes;) {
        ssize_t more = send(socket, (const char *)bytes + sent, size_bytes - sent, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR)
            return false;
        sent += more > 0 ? (size_t)more : 0;
    }
    return true;
}

static inline bool rp_socket_receive(int socket, void *bytes, size_t size_bytes) {
    for (size_t got = 0; got < size_bytes;) {
        ssize_t more = recv(socket, (char *)bytes + got, size_bytes - got, 0);
        if (!more || (more < 0 && errno != EINTR))
            return false;
        got += more > 0 ? (size_t)more : 0;
    }
    return true;
}

#endif
