// civetweb is opened and not linked, so that a program which shows no page does not need it.
// It gives out no descriptors, yet without them a frame's size cannot be checked before it is
// buffered, and stopping takes up to two seconds. So they are found by their addresses.
#include "editor/civet.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

rp_civet_functions rp_civet;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

#define ENTRY(name) {#name, offsetof(rp_civet_functions, name)},
static const struct {
    const char *name;
    size_t offset;
} entries[] = {RP_CIVET_FUNCTIONS(ENTRY)};

static const char *start(void) {
    void *library = dlopen(RP_CIVETWEB_FOLDER "/" RP_CIVETWEB_FILE, RTLD_LAZY | RTLD_LOCAL);
    if (!library && !(library = dlopen(RP_CIVETWEB_FILE, RTLD_LAZY | RTLD_LOCAL)))
        return dlerror();
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = dlsym(library, entries[i].name);
        if (!address)
            return dlerror();
        memcpy((char *)&rp_civet + entries[i].offset, &address, sizeof address);
    }
    started = rp_civet.mg_init_library(MG_FEATURES_WEBSOCKET) & MG_FEATURES_WEBSOCKET;
    return started ? NULL : "it must be built with WebSockets";
}

const char *rp_civet_load(void) {
    pthread_mutex_lock(&lock);
    const char *flaw = started ? NULL : start();
    pthread_mutex_unlock(&lock);
    return flaw;
}

static bool is_socket(int descriptor, uint16_t port, const struct mg_request_info *peer) {
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    if (getsockname(descriptor, (struct sockaddr *)&address, &size) ||
        address.sin_family != AF_INET || ntohs(address.sin_port) != port ||
        ntohl(address.sin_addr.s_addr) != INADDR_LOOPBACK)
        return false;
    if (peer)
        return !getpeername(descriptor, (struct sockaddr *)&address, &size) &&
               ntohs(address.sin_port) == peer->remote_port &&
               address.sin_addr.s_addr == inet_addr(peer->remote_addr);
    int listens = 0;
    size = sizeof listens;
    return !getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) && listens;
}

int rp_civet_find_socket(uint16_t port, const struct mg_request_info *peer) {
    // A connection that has been reset has no peer, and so is never found.
    enum { MOST_DESCRIPTORS = 1 << 16 };
    long limit = sysconf(_SC_OPEN_MAX);
    for (int descriptor = 0; descriptor < limit && descriptor < MOST_DESCRIPTORS; descriptor++)
        if (is_socket(descriptor, port, peer))
            return descriptor;
    return -1;
}
