// Choosing an enemy, closing in on him, and running away.
#include "units.h"

#define FIELD_RADIUS_METRES 128.0f

// Soldiers take turns to look round, which spreads the queries over the ticks.
enum { GLANCE_TICKS = 4, RETHINK_TICKS = 10 * GLANCE_TICKS, CANDIDATES = 4 };

// One who has struck holds his ground, and looks up only shortly before he can strike again.
static bool is_reloading(const Weapon *weapon) {
    return weapon->state.in_reach && weapon->state.wait_ticks > GLANCE_TICKS;
}

static bool needs_target(rp_job *job, rp_actor soldier, const Weapon *weapon) {
    uint64_t turn = job->tick->number + rp_actor_key(soldier);
    if (turn % GLANCE_TICKS != 0 || is_reloading(weapon))
        return false;
    // A handle does not keep its actor alive: when the target dies, it simply stops resolving.
    if (!rp_job_has(job, weapon->state.target, rp_spatial))
        return true;
    return turn % RETHINK_TICKS == 0 && !weapon->state.in_reach;
}

// He takes any of the few nearest enemies, or whole ranks would fall on one man.
RP_SYSTEM(choose_targets, RP_WRITE(Weapon, weapon), RP_READ(Side, side),
          RP_READ(rp_transform, transform), RP_WITHOUT(Fleeing), RP_READ_SPATIAL) {
    if (!needs_target(job, actor, weapon))
        return;
    rp_spatial_filter enemies = {.layers = UINT64_C(1) << layer_of(enemy_of(side->team))};
    rp_hit near[CANDIDATES];
    size_t count =
        rp_job_find_nearest(job, transform->position, RP_ANY_DISTANCE, &enemies, near, CANDIDATES);
    uint64_t choice = rp_random(job->tick, rp_actor_key(actor), STREAM_TARGET);
    weapon->state.target = count > 0 ? near[choice % count].actor : RP_NULL_ACTOR;
}

// Everyone looks before anyone moves, so that a low slot gives no advantage.
RP_SYSTEM(aim, RP_READ(rp_transform, transform), RP_WRITE(Weapon, weapon), RP_WITHOUT(Fleeing)) {
    if (is_reloading(weapon))
        return;
    const rp_transform *target = rp_job_read(job, weapon->state.target, rp_transform);
    weapon->state.target_position = target ? target->position : transform->position;
    weapon->state.in_reach =
        target && rp_vec3_distance(transform->position, target->position) <= weapon->reach;
}

RP_SYSTEM(advance, RP_WRITE(rp_transform, transform), RP_READ(Legs, legs), RP_READ(Weapon, weapon),
          RP_WITHOUT(Stunned), RP_WITHOUT(Fleeing)) {
    if (weapon->state.in_reach)
        return;
    rp_vec3 way =
        rp_vec3_normalize(rp_vec3_sub(weapon->state.target_position, transform->position));
    transform->position =
        rp_vec3_add(transform->position, rp_vec3_scale(way, legs->speed * job->dt));
}

RP_SYSTEM(run_away, RP_WRITE(rp_transform, transform), RP_READ(Legs, legs), RP_READ(Side, side),
          RP_WITH(Fleeing), RP_WITHOUT(Stunned)) {
    float homewards = side->team == TEAM_RED ? -1.0f : 1.0f;
    transform->position.z += homewards * 2 * legs->speed * job->dt;
    if (homewards * transform->position.z > FIELD_RADIUS_METRES)
        rp_queue_despawn(job, actor);
}
