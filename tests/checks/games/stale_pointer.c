// Broken: a pointer from the setup is written through in tick 3.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_FIELD(int32_t, hp));

static Probe *kept;

static rp_status setup(rp_world *world) {
    kept = rp_get(world, rp_find(world, "two"), Probe);
    return RP_OK;
}

RP_SYSTEM(wound, RP_READ(Probe, probe)) {
    if (job->tick->number == 3)
        kept->hp = 4;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .defaults = {.hp = 9});
RP_DEFINE_GAME(.setup = setup, .update = RP_LIST(wound));
