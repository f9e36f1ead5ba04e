// Broken: it divides zero by zero in tick 4.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(rp_vec3, heading)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    float distance = 4 - (float)tick->number;
    self->state.heading.y = distance / distance;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
