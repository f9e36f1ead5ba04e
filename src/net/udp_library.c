// ENet is opened and not linked, so that a program which stays offline does not need it.
#include "net/udp_library.h"

#include <pthread.h>
#include <stdbool.h>

rp_enet_functions rp_enet;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

// The transport reaches into ENet's structs, which have changed between versions that share a
// soname. These versions have the same ones.
static bool has_usual_structs(ENetVersion version) {
    return version >= ENET_VERSION_CREATE(1, 3, 16) && version <= ENET_VERSION_CREATE(1, 3, 18);
}

static const char *start(void) {
    static const char *const names[] = {RP_ENET_FUNCTIONS(RP_FUNCTION_NAME) NULL};
    const char *flaw = rp_shared_library_open(RP_ENET_FOLDER RP_ENET_FILE, names, &rp_enet);
    if (flaw)
        return flaw;
    ENetVersion found = rp_enet.enet_linked_version();
    if (found != ENET_VERSION && !(has_usual_structs(found) && has_usual_structs(ENET_VERSION)))
        return "it is not the version that Reprise was built with";
    started = !rp_enet.enet_initialize();
    return started ? NULL : "it does not start";
}

const char *rp_enet_load(void) {
    pthread_mutex_lock(&lock);
    const char *flaw = started ? NULL : start();
    pthread_mutex_unlock(&lock);
    return flaw;
}
