#!/usr/bin/env bash
# reprise run --record, and reprise replay.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

pinned=$REPRISE_SOURCE_DIR/tests/replays/version_1.replay
make_orchard() { cp -R "$REPRISE_SOURCE_DIR/tests/replays/version_1" game; }
heights() { jq -c '[.actors[].components.tree.height]' "$1"; }

rule_a_replay_of_version_1_plays_to_its_pinned_hash() {
    make_orchard
    tool 0 replay game "$pinned" --json
    printed '{"tick": 1200, "actors": 4, "hash": "290ff7d554c15d07", "first_difference": null, "cut_short": false}'
    tool 0 replay game "$pinned" --from 1200 --json
    same "$(result hash)" 290ff7d554c15d07
}

rule_recording_changes_no_example_and_each_replays_on_other_threads() {
    local example hash
    for example in pickups roguelike runtime_components skirmish; do
        mkdir "$example"
        cp -R "$REPRISE_SOURCE_DIR/examples/$example"/* "$example"
        tool 0 run "$example" --ticks 60 --seed 3 --threads 1 --json
        hash=$(result hash)
        tool 0 run "$example" --ticks 60 --seed 3 --threads 1 --record replay --json
        same "$(result hash)" "$hash"
        never_said "being recorded"
        tool 0 replay "$example" replay --threads 3 --always-split --json
        same "$(result hash)" "$hash"
        tool 0 run "$example" --ticks 60 --seed 3 --threads 3 --always-split --record again
        cmp replay again
    done
}

rule_a_seek_gives_the_world_of_that_tick() {
    make_orchard
    tool 0 run game --ticks 1010 --dump run.json --save run.save
    tool 0 replay game "$pinned" --from 1010 --to 1010 --dump replay.json --save replay.save
    cmp run.json replay.json
    cmp run.save replay.save
    tool 2 replay game "$pinned" --to 1201
    said "from 0 to 1200"
    tool 2 replay game "$pinned" --from 9 --to 8
}

rule_a_run_can_load_record_and_save_at_once() {
    make_orchard
    tool 0 run game --ticks 25 --save save
    tool 0 run game --load save --ticks 1175 --record replay --save save
    tool 0 replay game replay --json
    same "$(result hash)" 290ff7d554c15d07
    tool 2 replay game replay --from 24
}

rule_a_changed_rule_is_named_by_tick_actor_and_field() {
    make_counter game
    tool 0 run game --ticks 30 --record replay
    make_counter game 'self->state.total += tick->number == 17;'
    tool 1 replay game replay --json
    said_once "replay: tick 17 differs"
    said 'tick 30: actor "one": counter.state.total: 60 != 61'
    same "$(result first_difference) $(result tick)" "17 30"
    tool 0 replay game replay --to 16
    tool 1 replay game replay --to 17
    said "next keyframe, at tick 30"
}

rule_input_and_commands_load_by_name_into_a_changed_game() {
    make_orchard
    tool 0 replay game "$pinned" --dump before.json
    sed -i -e 's/RP_INPUT(Pad, .*/RP_INPUT(Pad, RP_FIELD(bool, new), RP_FIELD(int32_t, water));/' \
        -e 's/RP_COMMAND(Plant, RP_FIELD(rp_string, kind), .*/RP_COMMAND(Plant, RP_FIELD(rp_actor, beside), RP_FIELD(rp_string, kind));/' \
        -e '/^static void bot/,$d' game/src/game.c
    tool 1 replay game "$pinned" --dump after.json
    said 'dropped 240 values of "Pad.shade"'
    said "no later keyframe shows a field that differs"
    same "$(heights after.json)" "$(heights before.json)"
}

rule_a_changed_component_differs_from_the_start_and_its_loss_is_said_once() {
    make_counter game
    tool 0 run game --ticks 3 --record replay
    sed -i 's/total/sum/' game/src/counter.c
    sed -i 's/RP_FIELD(int32_t, sum)/RP_FIELD(int64_t, sum)/' game/src/counter.c
    tool 1 replay game replay --json
    same "$(result first_difference)" 0
    said "declarations have changed"
    said_once "dropped 1 value"
    said "counter.state.sum: 0 != 6"
}

rule_a_fault_and_its_policy_are_played_again() {
    make_counter game 'if (tick->number == 5) rp_fault(world, "no");'
    local policy hash
    for policy in stop disable; do
        tool 1 run game --ticks 9 --on-fault "$policy" --record replay --json
        hash=$(result hash)
        tool 1 replay game replay --json
        said_once 'tick 5: counter.update on "one": no'
        never_said differs
        same "$(result hash)" "$hash"
    done
    tool 1 run game --record replay
    tool 1 replay game replay --from 5
    said "stopped by a fault"
}

# make_doomed STATEMENTS: a counter that runs them in tick 20. Its report changes the world.
make_doomed() {
    make_counter game "if (tick->number == 20 && self->step == 2) { $1 }"
    sed -i '1i #include <signal.h>\n#include <stdlib.h>' game/src/counter.c
    cat >>game/src/counter.c <<'END'
static void report(rp_world *world) {
    Counter *counter = rp_get(world, rp_find(world, "one"), Counter);
    printf("total %d\n", counter->state.total);
    counter->step = 0;
}
RP_DEFINE_GAME(.report = report);
END
}

rule_a_crash_happens_again() {
    make_doomed 'abort();'
    tool 1 run game --ticks 50 --record replay
    tool 1 replay game replay --dump crash.json
    said "trying tick 20"
    said "tick 20: the game crashed: aborted"
    tool 0 replay game replay --to 19 --dump before.json
    never_said "trying"
    cmp crash.json before.json
}

rule_a_crash_that_a_command_caused_happens_again() {
    make_orchard
    sed -i -e '1i #include <stdlib.h>' \
        -e 's/(void)player;/& if (rp_world_tick(world)->number > 500) abort();/' game/src/game.c
    tool 1 run game --ticks 600 --record replay
    tool 1 replay game replay
    said "tick 531: the game crashed"
}

rule_a_fault_in_the_unfinished_tick_happens_again() {
    make_doomed 'rp_fault(world, "no"); if (getenv("DOOM")) raise(SIGKILL);'
    local policy
    for policy in stop disable; do
        DOOM=1 tool 137 run game --ticks 50 --on-fault "$policy" --record replay
        tool 1 replay game replay --json
        said_once 'tick 20: counter.update on "one": no'
        never_said "no crash or fault"
        same "$(result tick)" 19
    done
}

rule_a_killed_run_gives_the_result_of_its_last_complete_tick() {
    make_doomed 'if (getenv("DOOM")) raise(SIGKILL); rp_spawn_empty(world);'
    tool 0 run game --ticks 19 --json --dump run.json --save run.save
    local hash
    hash=$(result hash)
    DOOM=1 tool 137 run game --ticks 50 --record replay
    tool 0 replay game replay --json --dump replay.json --save replay.save
    said "cut short"
    said "tick 20 ran with no crash or fault"
    printed "total 38"
    same "$(result tick) $(result actors) $(result hash) $(result cut_short)" "19 1 $hash true"
    cmp run.json replay.json
    cmp run.save replay.save
}

rule_a_full_disk_ends_the_recording_and_not_the_run() {
    make_counter game
    tool 0 run game --ticks 1000 --json
    local hash
    hash=$(result hash)
    (ulimit -f 8 && tool 2 run game --ticks 1000 --record replay --json)
    said_once "replay: cannot write"
    same "$(result hash)" "$hash"
    tool 0 replay game replay --json
    (($(result tick) > 100 && $(result tick) < 600)) || fail "it played to tick $(result tick)"
    tool 2 run game --record /dev/full
    said "No space left"
}

rule_a_bad_replay_is_bad_input() {
    make_orchard
    { head -c 9000 "$pinned" && printf damage && tail -c +9007 "$pinned"; } >damaged
    tool 2 replay game damaged --json
    said "damaged: after tick"
    same "$(cat out)" ""
    tool 0 run game --ticks 1 --save save
    tool 2 replay game save
    said "it is a save, and not a replay"
    tool 2 replay game missing
    tool 2 replay game damaged --save damaged
    said "would overwrite the replay"
}

run_rules
