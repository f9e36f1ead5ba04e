// Broken: `suspend` resets state.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, age)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.age++;
}

static void suspend(Probe *self) {
    self->state.age = 0;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update, .suspend = suspend);
