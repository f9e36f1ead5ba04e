// Broken: the setup, which a load does not run, sets a static variable.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, total)));

static int32_t bonus;

static rp_status setup(rp_world *world) {
    bonus = 5;
    return RP_OK;
}

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.total += bonus;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
RP_DEFINE_GAME(.setup = setup);
