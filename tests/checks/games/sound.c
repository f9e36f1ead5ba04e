// Sound, though it has all that the checks disturb: native data, cosmetic fields, and printing.
#include <reprise/reprise.h>

#include <stdio.h>

RP_ENUM(Mood, RP_CASE(CALM, "calm"), RP_CASE(WILD, "wild"));
RP_COMPONENT(Probe, RP_NATIVE(int32_t *, doubled), RP_FIELD(Mood, mood, .unhashed = true),
             RP_BOUNDED(uint8_t, trail, 4, .unhashed = true, .range = {2, 5}),
             RP_FIELD(float, glow, .unhashed = true), RP_STATE(RP_FIELD(int32_t, total)));

static void resume(Probe *self, rp_world *world, rp_actor actor) {
    if (!self->doubled)
        self->doubled = rp_allocate(rp_world_allocator(world), sizeof *self->doubled);
    *self->doubled = 2 * self->state.total;
}

static void deinit(Probe *self, const rp_allocator *allocator) {
    rp_release(allocator, self->doubled, sizeof *self->doubled);
}

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    bool valid = (self->mood == CALM || self->mood == WILD) && self->trail.count <= 4;
    for (uint32_t i = 0; valid && i < self->trail.count; i++)
        valid = self->trail.items[i] >= 2 && self->trail.items[i] <= 5;
    if (!valid)
        rp_fault(world, "a scrambled value is not valid");
    self->state.total = *self->doubled % 1000 + 1;
    *self->doubled = 2 * self->state.total;
    printf("glow %g\n", (double)self->glow++);
    fprintf(stderr, "said %s %d\n", rp_id(world, actor), (int)tick->number);
    rp_world_log(world, RP_LOG_INFO, "logged %s %d.", rp_id(world, actor), (int)tick->number);
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .defaults = {.mood = CALM}, .update = update,
                    .resume = resume, .deinit = deinit);
