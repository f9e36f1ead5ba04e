// Choosing an enemy, closing in on him, and running away.
#include "grid.h"

enum { RETHINK_TICKS = 8 };

// A handle does not keep its actor alive: when the target dies, it simply stops resolving.
static bool needs_target(rp_job *job, rp_actor soldier, const Weapon *weapon) {
    rp_actor target = weapon->state.target;
    if (!rp_job_alive(job, target) || rp_job_has(job, target, Fleeing))
        return true;
    bool turn_to_look = (job->tick->number + rp_actor_key(soldier)) % RETHINK_TICKS == 0;
    return turn_to_look && !weapon->state.in_reach;
}

RP_TICK_SYSTEM(choose_targets, RP_READ(Side), RP_READ(rp_transform), RP_WRITE(Weapon)) {
    const Grid *grids[TEAM_COUNT] = {grid_build(job, TEAM_RED), grid_build(job, TEAM_BLUE)};
    RP_FOR_EACH (job, soldier, RP_READ(Side, side), RP_READ(rp_transform, transform),
                 RP_WRITE(Weapon, weapon), RP_WITHOUT(Fleeing)) {
        if (!needs_target(job, soldier, weapon))
            continue;
        const Grid *enemies = grids[enemy_of(side->team)];
        uint64_t choice = rp_random(job->tick, rp_actor_key(soldier), STREAM_TARGET);
        weapon->state.target =
            enemies ? grid_pick_near(enemies, transform->position, choice) : RP_NULL_ACTOR;
    }
}

// Everyone looks before anyone moves, so that a low slot gives no advantage.
RP_SYSTEM(aim, RP_READ(rp_transform, transform), RP_WRITE(Weapon, weapon), RP_WITHOUT(Fleeing)) {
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
