// Opening ODE, and the lock on it. It is not linked, since loading it and the C++ library would
// double the time that every program takes to start, whether or not it has a body.
#include "physics/library.h"

#include <pthread.h>

rp_ode_functions rp_ode;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

// Returns what is wrong, or null.
static const char *start(void) {
    static const char *const names[] = {RP_ODE_FUNCTIONS(RP_FUNCTION_NAME) NULL};
    const char *flaw = rp_shared_library_open(RP_ODE_FOLDER RP_ODE_FILE, names, &rp_ode);
    if (flaw)
        return flaw;
    if (!rp_ode.dCheckConfiguration("ODE_double_precision") ||
        !rp_ode.dCheckConfiguration("ODE_EXT_opcode") ||
        rp_ode.dCheckConfiguration("ODE_OPC_16bit_indices"))
        return "it must be built with double precision, OPCODE and 32-bit indices";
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
