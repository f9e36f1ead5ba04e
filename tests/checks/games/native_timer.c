// Broken: native data counts ticks from zero, and only every tenth shows in a field.
#include <reprise/reprise.h>

RP_COMPONENT(Probe, RP_NATIVE(int32_t *, calls), RP_STATE(RP_FIELD(int32_t, total)));

static void resume(Probe *self, rp_world *world, rp_actor actor) {
    if (!self->calls)
        self->calls = rp_allocate(rp_world_allocator(world), sizeof *self->calls);
}

static void deinit(Probe *self, const rp_allocator *allocator) {
    rp_release(allocator, self->calls, sizeof *self->calls);
}

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.total += ++*self->calls % 10 == 0;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update, .resume = resume, .deinit = deinit);
