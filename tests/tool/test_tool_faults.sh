#!/usr/bin/env bash
# A game that fails exits with 1 and says why, once.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_fault_stops_the_run_or_disables_its_cause() {
    make_counter game 'if (tick->number == 3) rp_fault(world, "out of cheese");'
    tool 1 run game --json --dump dump.json
    said_once "out of cheese"
    said "tick 3: "
    same "$(result tick)" 3
    tool 1 run game --json --ticks 10 --on-fault disable --dump dump.json
    said_once "out of cheese"
    same "$(result tick)" 10
    same "$(jq '.actors[0].components.counter.state.total' dump.json)" 6
}

rule_a_failure_outside_the_ticks_counts() {
    write_c game/src/game.c <<'END'
RP_COMPONENT(Frail, RP_FIELD(int32_t, unused));
static void maybe_fault(rp_world *world, uint64_t seed) {
    if (rp_world_tick(world)->seed == seed)
        rp_fault(world, "fault number %d", (int)seed);
}
static rp_status awake(Frail *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    maybe_fault(world, 1);
    return RP_OK;
}
static rp_status setup(rp_world *world) {
    maybe_fault(world, 2);
    return rp_world_tick(world)->seed == 5 ? RP_USER_ERROR : RP_OK;
}
static void report(rp_world *world) { maybe_fault(world, 3); }
static void on_destroy(Frail *self, rp_world *world, rp_actor actor) {
    if (rp_world_tick(world)->seed == 6)
        rp_world_log(world, RP_LOG_ERROR, "an error that is no fault");
    maybe_fault(world, 4);
}
RP_DEFINE_COMPONENT(Frail, .awake = awake, .on_destroy = on_destroy);
RP_DEFINE_GAME(.setup = setup, .report = report);
END
    write game/scenes/main.json <<<'{"actors": [{"components": {"Frail": {}}}]}'
    tool 0 run game
    for seed in 1 2 3 4; do
        for policy in stop disable; do
            tool 1 run game --seed $seed --on-fault $policy
            said_once "fault number $seed"
        done
    done
    tool 1 run game --seed 5
    said "setup"
    tool 0 run game --seed 6
}

rule_a_crash_names_its_tick() {
    make_counter game 'if (tick->number == 17) { puts("last words"); crash(tick->seed); }'
    write game/src/crash.c <<'END'
#include <stdint.h>
#include <stdlib.h>
static int *volatile nowhere;
static int descend(int depth) {
    volatile char frame[512];
    frame[0] = 1;
    return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}
void crash(uint64_t how) {
    if (how == 0)
        *nowhere = 1;
    exit(how == 1 ? descend(0) : (abort(), 0));
}
END
    sed -i '2a void crash(uint64_t how);' game/src/counter.c
    tool 0 build game
    ulimit -s 1024
    for seed in 0 1; do
        tool 1 run game --seed $seed
        said "tick 17: the game crashed: segmentation fault"
        same "$(wc -l <err)" 1
        printed "last words"
    done
    tool 1 run game --seed 2
    said "tick 17: the game crashed: aborted"
}

rule_strict_logs_a_dropped_command() {
    make_counter game 'rp_despawn(world, actor);'
    write_c game/src/late.c <<'END'
RP_MARKER(Late);
RP_DEFINE_COMPONENT(Late, .name = "late");
RP_SYSTEM(too_late, RP_WITHOUT(Late)) {
    rp_queue_despawn(job, actor);
    rp_queue_add(job, actor, Late);
}
RP_DEFINE_GAME(.fixed_update = RP_LIST(too_late));
END
    tool 0 run game --ticks 2
    never_said too_late
    tool 0 run game --ticks 2 --strict
    said too_late
}

run_rules
