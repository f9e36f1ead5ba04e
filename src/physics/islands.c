// Sleep. Dynamic bodies that touch, directly or through others, are an island, which sleeps and
// wakes as one. So the solver never sees a contact with a body that is asleep.
#include <reprise/swarm.h>

#include "physics/system.h"

static rp_body *island_of(rp_body *bodies, uint32_t index) {
    while (bodies[index].island != index)
        index = bodies[index].island = bodies[bodies[index].island].island;
    return &bodies[index];
}

static void join(rp_physics_system *system) {
    rp_body *bodies = system->bodies.items;
    for (uint32_t i = 0; i < system->bodies.count; i++)
        bodies[i].island = i;
    for (uint32_t i = 0; i < system->pairs.count; i++) {
        const rp_pair *pair = &system->pairs.items[i];
        if (pair->touches && !pair->trigger && bodies[pair->a].dynamic && bodies[pair->b].dynamic)
            island_of(bodies, pair->b)->island = island_of(bodies, pair->a)->island;
    }
}

static bool wake(rp_body *body) {
    bool slept = !body->active;
    body->active = true;
    return slept;
}

// Whether `other` has moved or changed under `body`. One that has just become a trigger has.
static bool disturbs(const rp_body *other, const rp_body *body, const rp_pair *pair) {
    if (!body->dynamic || !other->active)
        return false;
    if (!pair->trigger)
        return !other->dynamic;
    return pair->row != RP_NO_INDEX && other->signature != other->physics->state.signature;
}

bool rp_islands_wake(rp_physics_system *system) {
    rp_body *bodies = system->bodies.items;
    bool woke = false;
    join(system);
    for (uint32_t i = 0; i < system->pairs.count; i++) {
        const rp_pair *pair = &system->pairs.items[i];
        rp_body *a = &bodies[pair->a], *b = &bodies[pair->b];
        if (pair->touches && disturbs(a, b, pair))
            b->sleepless = true, woke |= wake(b);
        if (pair->touches && disturbs(b, a, pair))
            a->sleepless = true, woke |= wake(a);
    }
    for (uint32_t i = 0; i < system->bodies.count; i++)
        if (bodies[i].active)
            woke |= wake(island_of(bodies, i));
    for (uint32_t i = 0; i < system->bodies.count; i++)
        if (island_of(bodies, i)->active)
            woke |= wake(&bodies[i]);
    return woke;
}

// Whether no point of the body will be further from its resting pose than a slow one could get.
// Its speed in one step would not do, since the solver leaves a tall stack trembling.
static bool stays_near(const rp_physics_system *system, const rp_body *body) {
    const rp_physics_settings *settings = &system->settings;
    const rp_physics_state *state = &body->physics->state;
    vector shift = times(body->velocity, system->dt), turn = times(body->spin, system->dt);
    vector extent = body->shape.extent;
    if (body->rest_seconds > 0) {
        rp_quat since = rp_quat_mul(body->rotation, rp_quat_inverse(state->rest_rotation));
        shift = plus(shift, minus(widen(body->position), widen(state->rest_position)));
        turn = plus(turn, times((vector){since.x, since.y, since.z}, since.w < 0 ? -2 : 2));
    }
    if (settings->planar)
        extent.z = 0;
    return length(shift) + length(turn) * length(extent) <
           settings->sleep_speed * greater(settings->sleep_seconds, system->dt);
}

void rp_islands_rest(rp_physics_system *system) {
    const rp_physics_settings *settings = &system->settings;
    rp_body *bodies = system->bodies.items;
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        rp_body *body = &bodies[i];
        if (!body->dynamic || !body->active)
            continue;
        bool rests = !body->sleepless && stays_near(system, body);
        body->rest_seconds =
            rests ? (float)lesser(body->rest_seconds + system->dt, settings->sleep_seconds) : 0;
        body->falls_asleep = rests && body->rest_seconds >= settings->sleep_seconds;
    }
    for (uint32_t i = 0; i < system->bodies.count; i++)
        island_of(bodies, i)->falls_asleep &= bodies[i].falls_asleep;
    for (uint32_t i = 0; i < system->bodies.count; i++)
        bodies[i].falls_asleep = island_of(bodies, i)->falls_asleep;
}
