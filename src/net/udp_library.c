// ENet is opened and not linked, so that a program which stays offline does not need it.
#include "net/udp_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

rp_enet_functions rp_enet;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

#define ENTRY(name) {#name, offsetof(rp_enet_functions, name)},
static const struct {
    const char *name;
    size_t offset;
} entries[] = {RP_ENET_FUNCTIONS(ENTRY)};

static const char *start(void) {
    void *library = dlopen(RP_ENET_FOLDER RP_ENET_FILE, RTLD_LAZY | RTLD_LOCAL);
    if (!library && !(library = dlopen(RP_ENET_FILE, RTLD_LAZY | RTLD_LOCAL)))
        return dlerror();
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = dlsym(library, entries[i].name);
        if (!address)
            return dlerror();
        memcpy((char *)&rp_enet + entries[i].offset, &address, sizeof address);
    }
    started = !rp_enet.enet_initialize();
    return started ? NULL : "it does not start";
}

const char *rp_enet_load(void) {
    pthread_mutex_lock(&lock);
    const char *flaw = started ? NULL : start();
    pthread_mutex_unlock(&lock);
    return flaw;
}
