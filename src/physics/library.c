// Opening ODE, and the lock on it. It is not linked, since loading it and the C++ library would
// double the time that every program takes to start, whether or not it has a body.
#include "physics/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

rp_ode_functions rp_ode;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

#define ENTRY(name) {#name, offsetof(rp_ode_functions, name)},
static const struct {
    const char *name;
    size_t offset;
} entries[] = {RP_ODE_FUNCTIONS(ENTRY)};

// Returns what is wrong, or null.
static const char *start(void) {
    void *library = dlopen(RP_ODE_FOLDER RP_ODE_FILE, RTLD_LAZY | RTLD_LOCAL);
    if (!library && !(library = dlopen(RP_ODE_FILE, RTLD_LAZY | RTLD_LOCAL)))
        return dlerror();
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = dlsym(library, entries[i].name);
        if (!address)
            return dlerror();
        memcpy((char *)&rp_ode + entries[i].offset, &address, sizeof address);
    }
    if (!rp_ode.dCheckConfiguration("ODE_double_precision") ||
        !rp_ode.dCheckConfiguration("ODE_EXT_opcode"))
        return "it must be built with double precision and OPCODE";
    started = rp_ode.dInitODE2(0);
    return started ? NULL : "it could not start";
}

rp_status rp_ode_load(rp_world *world) {
    pthread_mutex_lock(&lock);
    const char *flaw = started ? NULL : start();
    pthread_mutex_unlock(&lock);
    return flaw ? rp_world_fail(world, RP_IO_ERROR,
                                "physics needs the library ODE (libode8 on Debian): %s", flaw)
                : RP_OK;
}

void rp_ode_lock(void) {
    pthread_mutex_lock(&lock);
    rp_ode.dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
}

void rp_ode_unlock(void) {
    pthread_mutex_unlock(&lock);
}
