// Blows, arrows and deaths. A hit is a message, so that attackers on any thread can hurt one
// soldier and every hit counts. An arrow is the same message, delayed by its flight.
#include "chronicle.h"

#define ARROW_METRES_PER_TICK 4.0f

RP_MESSAGE(Hit, RP_FIELD(Blow, blow));
RP_DEFINE_MESSAGE(Hit, .name = "hit");

RP_SYSTEM(attack, RP_WRITE(Weapon, weapon), RP_READ(rp_transform, transform), RP_WITHOUT(Stunned),
          RP_WITHOUT(Fleeing)) {
    if (weapon->state.wait_ticks > 0)
        weapon->state.wait_ticks--;
    if (weapon->state.wait_ticks > 0 || !weapon->state.in_reach)
        return;
    uint64_t key = rp_actor_key(actor);
    weapon->state.wait_ticks =
        weapon->reload_ticks + (int32_t)rp_random_range(job->tick, key, STREAM_RELOAD, 0, 3);
    if (rp_random_float(job->tick, key, STREAM_AIM) >= weapon->accuracy)
        return;

    // If the target is dead by the time that it arrives, the message is dropped.
    rp_delivery delivery = {.to = weapon->state.target};
    if (weapon->shoots) {
        float metres = rp_vec3_distance(transform->position, weapon->state.target_position);
        delivery.after_ticks = 1 + (uint32_t)(metres / ARROW_METRES_PER_TICK);
    }
    rp_queue_post(job, delivery, Hit, (Hit){weapon->blow});
}

static void health_on_message(Health *self, rp_world *world, rp_actor actor,
                              const rp_message *message) {
    const Hit *hit = rp_message_as(message, Hit);
    if (!hit)
        return;
    Team team = rp_require(world, actor, Side)->team;
    Tally *tally = &rp_get_resource(world, Chronicle)->state.tallies[team];
    self->hp -= hit->blow.damage;
    tally->wounds++;
    // A put adds the status, or starts it afresh if the soldier has it already.
    if (hit->blow.effect == EFFECT_BURN) {
        rp_put(world, actor, Burning, rp_defaults(Burning));
        tally->times_ignited++;
    } else if (hit->blow.effect == EFFECT_STUN) {
        rp_put(world, actor, Stunned, rp_defaults(Stunned));
        tally->times_stunned++;
    }
}

RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 100}, .required = RP_LIST(Side),
                    .on_message = health_on_message);

RP_SYSTEM(bury, RP_READ(Health, health), RP_READ(Side, side), RP_WRITE(Chronicle, chronicle)) {
    if (health->hp > 0)
        return;
    // One who was fleeing is already counted among the losses.
    Tally *tally = &chronicle->state.tallies[side->team];
    tally->fled -= rp_job_has(job, actor, Fleeing);
    tally->slain++;
    rp_queue_despawn(job, actor);
}
