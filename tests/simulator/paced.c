// Steps under a pacer, which must know what the model was before each. The twin has no pacer, and
// must come to the same hash.
#include "report.h"
#include "simulation.h"

static model before;

rp_pacer *pacing_begin(simulation *run) {
    before = run->expected;
    rp_pacer *pacer = rp_pacer_create(run->world, NULL);
    REQUIRE(pacer && !rp_pacer_advance(pacer, 0.5 / 60, NULL), "%s", rp_world_error(run->world));
    return pacer;
}

static void check_actor(const simulation *run, rp_pacer *pacer, rp_actor actor) {
    const model_actor *was = &before.actors[actor.index], *is = &run->expected.actors[actor.index];
    bool lived = was->life == LIVE && was->deaths == is->deaths;
    REQUIRE(!!rp_previous(pacer, actor, rp_transform) == lived &&
                (lived || rp_pacer_jumped(pacer, actor)),
            "the pacer is wrong about whether slot %u is new", actor.index);
    REQUIRE(!!rp_previous(pacer, actor, Health) == (lived && was->instances[HEALTH].present),
            "the pacer is wrong about what slot %u had", actor.index);
    rp_vec3 drawn = rp_pacer_matrix(pacer, actor).origin;
    if (!lived || !rp_actor_is_null(was->parent) || !rp_actor_is_null(is->parent))
        return;
    rp_vec3 halfway = rp_vec3_lerp(was->position, is->position, 0.5f);
    REQUIRE(drawn.x == halfway.x && drawn.y == halfway.y && drawn.z == halfway.z,
            "slot %u is not drawn halfway", actor.index);
    milestones[MILESTONE_DRAWN_BETWEEN_STEPS] += was->position.x != is->position.x;
}

void pacing_end(simulation *run, rp_pacer *pacer) {
    rp_actor actor = RP_NULL_ACTOR;
    while (!rp_actor_is_null(actor = rp_find_next(run->world, actor)))
        check_actor(run, pacer, actor);
    rp_pacer_destroy(pacer);
}
