// A script's `update` on every actor, with the default instruction budget.
#include "lua_hook.h"

#include "reprise_side.h"

static bench_state *create(const bench_plan *plan) {
    static const rp_script_file files[] = {
        {.path = "scripts/spin.lua",
         .text = "ActorType { name = 'top', components = { 'spinner' } }\n"
                 "Component { name = 'spinner',\n"
                 "    fields = { angle = Field.float, elapsed = Field.float },\n"
                 "    update = " BENCH_LUA_HOOK "}"},
        {0}};
    rp_error error;
    bench_state *state = bench_allocate(1, sizeof *state);
    *state = (bench_state){
        .plan = plan, .game = rp_script_game_create(NULL, files, &error), .actors = plan->handles};
    if (!state->game)
        bench_fail("reprise: %s", error.message);
    reprise_create_world(state);
    reprise_check(state->world,
                  rp_actor_spawn_many(state->world, rp_game_find_actor_type(state->game, "top"),
                                      plan->count, state->actors));
    return state;
}

static uint64_t checksum(bench_state *state) {
    const rp_component *spinner = rp_game_find_component(state->game, "spinner");
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++)
        sum = bench_fold(sum, rp_component_read(state->world, state->actors[i], spinner),
                         sizeof(bench_spinner));
    return sum;
}

const bench_case bench_lua_hook[] = {{"lua_hook", .create = create, .run = reprise_step,
                                      .checksum = checksum, .destroy = reprise_destroy},
                                     {0}};
