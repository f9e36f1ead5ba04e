// Broken: a system writes the handle of a queued spawn straight into a field.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(rp_actor, child)));
RP_MARKER(Young);
RP_DEFINE_ACTOR(Child, .name = "child", .components = RP_LIST(Young));

RP_SYSTEM(breed, RP_WRITE(Probe, probe)) {
    if (job->tick->number == 2)
        probe->state.child = rp_queue_spawn(job, Child);
}

RP_DEFINE_COMPONENT(Young, .name = "young");
RP_DEFINE_COMPONENT(Probe, .name = "probe");
RP_DEFINE_GAME(.update = RP_LIST(breed));
