// Broken: tick 3 needs a table that only the setup picks, so it crashes after a load.
#include <reprise/reprise.h>

#include <stdlib.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, total)));

static const int32_t *prices;

static rp_status setup(rp_world *world) {
    static const int32_t cheap[] = {1, 2};
    prices = cheap;
    return RP_OK;
}

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    if (tick->number != 3)
        return;
    if (!prices)
        abort();
    self->state.total += prices[1];
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
RP_DEFINE_GAME(.setup = setup);
