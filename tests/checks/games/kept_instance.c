// Broken: `self` is kept from tick 1, in a block that gets writable access in every tick.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_FIELD(int32_t, hp));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    static Probe *boss;
    if (tick->number == 1)
        boss = self;
    else
        boss->hp++; // NOLINT(clang-analyzer-core.NullDereference): tick 1 comes first.
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
