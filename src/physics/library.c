// The lock on ODE, which is all that worlds with bodies share.
#include "physics/library.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;

void rp_ode_lock(void) {
    pthread_mutex_lock(&lock);
    if (!started)
        started = dInitODE2(0);
    dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
}

void rp_ode_unlock(void) {
    pthread_mutex_unlock(&lock);
}
