// Broken: a system casts the const off what it declared as read.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_ARRAY(int32_t, charges, 3));

RP_SYSTEM(drain, RP_READ(Probe, probe)) {
    if (job->tick->number == 2)
        ((Probe *)probe)->charges[1]--;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe");
RP_DEFINE_GAME(.update = RP_LIST(drain));
