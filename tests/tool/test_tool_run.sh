#!/usr/bin/env bash
# reprise run: its options, its order of events and its output.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_run_lasts_600_ticks_unless_told_otherwise() {
    make_counter game
    tool 0 run game --json
    same "$(result tick) $(result actors)" "600 1"
    [[ $(result hash) =~ ^[0-9a-f]{16}$ ]] || fail "not a hash"
    said "hash $(result hash)"
    said "ticks per second"
    tool 0 run game --ticks 0 --json
    same "$(result tick)" 0
    tool 0 run game
    same "$(cat out)" ""
}

rule_finished_ends_a_run() {
    make_counter game
    write_c game/src/rules.c <<'END'
static bool finished(rp_world *world) { return rp_world_tick(world)->number == 700; }
RP_DEFINE_GAME(.finished = finished);
END
    tool 0 run game --json
    same "$(result tick)" 700
    tool 0 run game --ticks 900 --json
    same "$(result tick)" 700
    tool 0 run game --ticks 5 --json
    same "$(result tick)" 5
}

rule_seeds_are_exact_and_runs_repeat() {
    make_counter game 'printf("%llu\n", (unsigned long long)tick->seed);'
    tool 0 run game --ticks 1 --json --seed 18446744073709551615
    printed 18446744073709551615
    local hash
    hash=$(result hash)
    tool 0 run --seed=18446744073709551615 --json --ticks=1 game
    same "$(result hash)" "$hash"
    tool 0 run game --ticks 1 --json --seed 18446744073709551614
    differ "$(result hash)" "$hash"
}

rule_the_scene_is_from_the_project_and_the_dump_from_here() {
    make_counter game
    write game/scenes/other.json <<<'{"actors": [{"components": {"counter": {"step": 7}}}]}'
    tool 0 run game --scene scenes/other.json --ticks 3 --dump dump.json
    same "$(jq '.actors[0].components.counter.state.total' dump.json)" 21
    tool 0 run game --scene "$PWD/game/scenes/other.json"
    tool 2 run game --scene game/scenes/other.json
    said "relative to the project"
    tool 2 run game --dump nowhere/dump.json
    said "cannot write the dump nowhere/dump.json"
    write game/scenes/main.json <<<'{"actors": [{"components": {"counter": {"stop": 7}}}]}'
    tool 2 run game --json
    said_once "scenes/main.json:1:41:"
    same "$(cat out)" ""
}

rule_only_a_game_with_a_setup_may_lack_the_default_scene() {
    make_counter game
    rm -r game/scenes
    tool 2 run game
    said "scenes/main.json: no such scene"
    make_printer game
    tool 0 run game
    printed "value 1"
    tool 2 run game --scene scenes/main.json
}

rule_a_scene_alone_needs_no_compiler() {
    write game/scenes/main.json <<<'{"actors": [{"id": "a"}, {"parent": "a"}]}'
    CC=no-such-compiler tool 0 run game --json
    same "$(result actors)" 2
    mv game/scenes game/levels
    tool 0 run game --scene levels/main.json
    [[ ! -e game/.reprise ]] || fail "something was generated"
}

rule_events_come_in_order_and_the_object_is_last() {
    write game/scenes/main.json <<<'{"actors": [{"components": {"Loud": {}}}]}'
    write_c game/src/game.c <<'END'
RP_COMPONENT(Loud, RP_FIELD(int32_t, unused));
static rp_status awake(Loud *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    printf("awake ");
    return RP_OK;
}
static void update(Loud *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    printf("tick ");
    rp_world_log(world, RP_LOG_INFO, "logged in tick %d", (int)tick->number);
}
static void on_destroy(Loud *self, rp_world *world, rp_actor actor) { printf("destroy "); }
static rp_status setup(rp_world *world) { return printf("setup ") < 0; }
static void report(rp_world *world) { printf("report "); }
__attribute__((destructor)) static void unload(void) { printf("unload"); }
RP_DEFINE_COMPONENT(Loud, .awake = awake, .update = update, .on_destroy = on_destroy);
RP_DEFINE_GAME(.setup = setup, .report = report);
END
    tool 0 run game --ticks 2 --json
    printed "awake setup tick tick report destroy unload"
    same "$(result tick)" 2
    said_once "logged in tick 2"
}

rule_only_a_terminal_gets_a_progress_line() {
    make_counter game 'thrd_sleep(&(struct timespec){.tv_nsec = 10000000}, NULL);'
    sed -i '1i #include <threads.h>' game/src/counter.c
    tool 0 run game --ticks 80
    never_said "of 80"
    # shellcheck disable=SC2016
    SHELL=/bin/sh exits 0 script -qec '"$REPRISE" run game --ticks 80' /dev/null </dev/null
    grep -qE 'tick [0-9]+ of 80 \([0-9]+%\)' out || fail "no progress"
    grep -q $' \rtick 80, 1 actor' out || fail "the progress line was not erased"
}

run_rules
