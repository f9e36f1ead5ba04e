// civetweb is opened and not linked, so that a program which shows no page does not need it.
// It gives out no descriptors, yet without them a frame's size cannot be checked before it is
// buffered, and stopping takes up to two seconds. So they are found by their addresses.
#include "editor/civet.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

rp_civet_functions rp_civet;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

static const char *start(void) {
    static const char *const names[] = {RP_CIVET_FUNCTIONS(RP_FUNCTION_NAME) NULL};
    const char *flaw =
        rp_shared_library_open(RP_CIVETWEB_FOLDER RP_CIVETWEB_FILE, names, &rp_civet);
    if (flaw)
        return flaw;
    started = rp_civet.mg_init_library(MG_FEATURES_WEBSOCKET) & MG_FEATURES_WEBSOCKET;
    return started ? NULL : "it must be built with WebSockets";
}

const char *rp_civet_load(void) {
    pthread_mutex_lock(&lock);
    const char *flaw = started ? NULL : start();
    pthread_mutex_unlock(&lock);
    return flaw;
}

static bool is_on_port(int descriptor, int port) {
    struct sockaddr_in address = {0};
    return !getsockname(descriptor, (struct sockaddr *)&address, &(socklen_t){sizeof address}) &&
           address.sin_family == AF_INET && ntohs(address.sin_port) == port &&
           ntohl(address.sin_addr.s_addr) == INADDR_LOOPBACK;
}

// Descriptors are given out from the lowest, so a long run of closed ones is taken for the end.
static int next_on_port(int descriptor, int port) {
    enum { LONGEST_GAP = 1024 };
    for (int gap = 0; gap < LONGEST_GAP; gap = errno == EBADF ? gap + 1 : 0) {
        errno = 0;
        if (is_on_port(++descriptor, port))
            return descriptor;
    }
    return -1;
}

int rp_civet_find_socket(const struct mg_request_info *request) {
    for (int descriptor = -1; (descriptor = next_on_port(descriptor, request->server_port)) >= 0;) {
        struct sockaddr_in peer = {0};
        if (!getpeername(descriptor, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) &&
            ntohs(peer.sin_port) == request->remote_port &&
            peer.sin_addr.s_addr == inet_addr(request->remote_addr))
            return descriptor;
    }
    return -1;
}

void rp_civet_end_sockets(uint16_t port) {
    for (int descriptor = -1; (descriptor = next_on_port(descriptor, port)) >= 0;) {
        // Its thread may close it at any time, and its number then go to one of the host's.
        int held = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
        if (held < 0)
            continue;
        if (is_on_port(held, port))
            shutdown(held, SHUT_RDWR);
        close(held);
    }
}
