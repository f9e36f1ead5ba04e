// Broken: a static variable is written in one tick and read five ticks later.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, total)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    static int32_t wind;
    if (tick->number % 10 == 0)
        wind = (int32_t)tick->number;
    if (tick->number % 10 == 5)
        self->state.total += wind;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
