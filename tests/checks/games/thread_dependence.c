// Broken: rows take tickets from a counter. It restarts each tick, so a rollback alone is sound.
#include <reprise/reprise.h>

#include <stdatomic.h>

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, ticket)));
RP_DEFINE_ACTOR(Extra, .name = "extra", .components = RP_LIST(Probe));

static atomic_int tickets;

static void restart(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    tickets = 0;
}

RP_SYSTEM(queue_up, RP_WRITE(Probe, probe)) {
    probe->state.ticket = tickets++;
}

static rp_status setup(rp_world *world) {
    return rp_spawn_many(world, Extra, 100, NULL);
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = restart);
RP_DEFINE_GAME(.setup = setup, .update = RP_LIST(queue_up));
