// A system that notes an event for each row while there is no chronicle. Its floor tests a flag of
// its own in place of that.
#include "reprise_side.h"

RP_EVENT(Hurt, RP_FIELD(int32_t, points));
RP_DEFINE_EVENT(Hurt);
RP_DEFINE_ACTOR(Victim, .components = RP_LIST(Position, Velocity, Health));

// Never set, but the compiler cannot know that.
bool bench_listening;
void (*bench_listener)(rp_actor actor, Hurt hurt);

RP_SYSTEM(hurt_and_note, RP_WRITE(Health, health)) {
    health->points--;
    rp_queue_note(job, actor, Hurt, (Hurt){health->points});
}

RP_SYSTEM(hurt_and_branch, RP_WRITE(Health, health)) {
    health->points--;
    if (bench_listening)
        bench_listener(actor, (Hurt){health->points});
}

RP_SYSTEM(hurt_silently, RP_WRITE(Health, health)) {
    health->points--;
}

static bench_state *create(const bench_plan *plan, const rp_system *const *systems) {
    bench_state *state = reprise_create_with(
        plan,
        (rp_game_options){.components = RP_LIST(Hurt),
                          .actor_types = (const rp_actor_type *[]){RP_ACTOR_TYPE_OF(Victim), NULL},
                          .rules = &(rp_rules){.update = systems}});
    reprise_create_world(state);
    reprise_check(state->world, rp_spawn_many(state->world, Victim, plan->count, NULL));
    return state;
}

static bench_state *create_noting(const bench_plan *plan) {
    return create(plan, RP_LIST(hurt_and_note));
}

static bench_state *create_branching(const bench_plan *plan) {
    return create(plan, RP_LIST(hurt_and_branch));
}

static bench_state *create_silent(const bench_plan *plan) {
    return create(plan, RP_LIST(hurt_silently));
}

static uint64_t checksum(bench_state *state) {
    return rp_world_hash(state->world);
}

#define CASE(...)                                                                                  \
    {                                                                                              \
        .workload = "note", .run = reprise_step, .checksum = checksum, .destroy = reprise_destroy, \
        .create = __VA_ARGS__                                                                      \
    }

const bench_case bench_reprise_events[] = {CASE(create_noting), {0}};

const bench_case bench_reprise_events_floors[] = {
    CASE(create_branching), CASE(create_silent, .setup = "no_note", .aside = true), {0}};
