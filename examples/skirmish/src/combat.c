// Blows, arrows and deaths. Systems that hurt other actors run once per tick and write Health in
// place, so that two hits on one soldier both count.
#include "chronicle.h"

#define ARROW_METRES_PER_TICK 4.0f

RP_EMBEDDED(Flight, RP_FIELD(rp_actor, target), RP_FIELD(Blow, blow),
            RP_FIELD(int32_t, ticks_left));
RP_DEFINE_COMPONENT(Flight, .name = "flight");
RP_DEFINE_ACTOR(Arrow, .name = "arrow", .components = RP_LIST(Flight));

static Tally *tally_of(rp_job *job, Team team) {
    return &rp_job_get_resource(job, Chronicle)->state.tallies[team];
}

static void hit(rp_job *job, rp_actor victim, Blow blow) {
    Health *health = rp_job_get(job, victim, Health);
    const Side *side = rp_job_read(job, victim, Side);
    if (!health || !side)
        return;
    health->hp -= blow.damage;
    // A put adds the status, or starts it afresh if the victim has it already.
    if (blow.effect == EFFECT_BURN) {
        rp_queue_put(job, victim, Burning, rp_defaults(Burning));
        tally_of(job, side->team)->times_ignited++;
    } else if (blow.effect == EFFECT_STUN) {
        rp_queue_put(job, victim, Stunned, rp_defaults(Stunned));
        tally_of(job, side->team)->times_stunned++;
    }
}

static void shoot(rp_job *job, const Weapon *weapon, rp_vec3 from, bool on_target) {
    float metres = rp_vec3_distance(from, weapon->state.target_position);
    rp_actor arrow = rp_queue_spawn(job, Arrow);
    rp_queue_put(job, arrow, Flight,
                 (Flight){.target = on_target ? weapon->state.target : RP_NULL_ACTOR,
                          .blow = weapon->blow,
                          .ticks_left = 1 + (int32_t)(metres / ARROW_METRES_PER_TICK)});
}

RP_TICK_SYSTEM(attack, RP_WRITE(Weapon), RP_WRITE(Health), RP_READ(Side), RP_READ(rp_transform),
               RP_WRITE(Chronicle)) {
    RP_FOR_EACH (job, soldier, RP_WRITE(Weapon, weapon), RP_READ(Side, side),
                 RP_READ(rp_transform, transform), RP_WITHOUT(Stunned), RP_WITHOUT(Fleeing)) {
        if (weapon->state.wait_ticks > 0)
            weapon->state.wait_ticks--;
        if (weapon->state.wait_ticks > 0 || !weapon->state.in_reach)
            continue;
        uint64_t key = rp_actor_key(soldier);
        weapon->state.wait_ticks =
            weapon->reload_ticks + (int32_t)rp_random_range(job->tick, key, STREAM_RELOAD, 0, 3);
        bool on_target = rp_random_float(job->tick, key, STREAM_AIM) < weapon->accuracy;
        if (weapon->shoots) {
            shoot(job, weapon, transform->position, on_target);
            tally_of(job, side->team)->arrows_shot++;
        } else if (on_target) {
            hit(job, weapon->state.target, weapon->blow);
        }
    }
}

RP_TICK_SYSTEM(land_arrows, RP_WRITE(Flight), RP_WRITE(Health), RP_READ(Side),
               RP_WRITE(Chronicle)) {
    RP_FOR_EACH (job, arrow, RP_WRITE(Flight, flight)) {
        if (--flight->ticks_left > 0)
            continue;
        hit(job, flight->target, flight->blow);
        rp_queue_despawn(job, arrow);
    }
}

RP_SYSTEM(bury, RP_READ(Health, health), RP_READ(Side, side), RP_WRITE(Chronicle, chronicle)) {
    if (health->hp > 0)
        return;
    // One who was fleeing is already counted among the losses.
    Tally *tally = &chronicle->state.tallies[side->team];
    tally->fled -= rp_job_has(job, actor, Fleeing);
    tally->slain++;
    rp_queue_despawn(job, actor);
}
