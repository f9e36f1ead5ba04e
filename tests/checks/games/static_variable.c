// Broken: from tick 3 on, a count is kept outside the world.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, total)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    static int32_t calls;
    if (tick->number >= 3)
        self->state.total = ++calls;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
