// States that a soldier gains and loses. Each is a component, so queries can filter by it, and
// adding or removing one flips a bit and moves nothing.
#include "chronicle.h"

enum { WEAK_HP = 60 };

static void burning_update(Burning *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_require(world, actor, Health)->hp -= self->damage_per_tick;
    if (--self->ticks_left <= 0)
        rp_remove(world, actor, Burning);
}

RP_DEFINE_COMPONENT(Burning, .name = "burning", .required = RP_LIST(Health),
                    .defaults = {.damage_per_tick = 1, .ticks_left = 12}, .update = burning_update);
RP_DEFINE_COMPONENT(Stunned, .name = "stunned", .defaults = {.ticks_left = 6});
RP_DEFINE_COMPONENT(Fleeing, .name = "fleeing");

RP_SYSTEM(recover, RP_WRITE(Stunned, stunned)) {
    if (--stunned->ticks_left <= 0)
        rp_queue_remove(job, actor, Stunned);
}

RP_SYSTEM(lose_heart, RP_READ(Health, health), RP_READ(Side, side), RP_WRITE(Chronicle, chronicle),
          RP_WITHOUT(Fleeing)) {
    Tally *tally = &chronicle->state.tallies[side->team];
    if (!tally->shaken || health->hp <= 0 || health->hp >= WEAK_HP)
        return;
    rp_queue_add(job, actor, Fleeing);
    rp_queue_remove(job, actor, rp_spatial); // Nobody picks him as a target any more.
    tally->fled++;
}
