// Broken: the simulation reads one of two cosmetic fields.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_FIELD(float, flicker, .unhashed = true),
             RP_FIELD(float, glow, .unhashed = true, .range = {1, 2}),
             RP_STATE(RP_FIELD(float, heat)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.heat += self->glow;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .defaults = {.glow = 1.5f}, .update = update);
