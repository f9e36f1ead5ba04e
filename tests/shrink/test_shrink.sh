#!/usr/bin/env bash
# reprise shrink, on examples/vault and on a game of planted failures.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# Each game is built once for all rules.
vault=$PWD/vault traps=$PWD/traps
mkdir vault traps
cp -r "$REPRISE_SOURCE_DIR"/examples/vault/* vault
cp -r "$REPRISE_SOURCE_DIR"/tests/shrink/traps/* traps

# spring STATUS TRAP OPTIONS...
spring() {
    write "$traps/scenes/main.json" <<<"{\"resources\": {\"plan\": {\"trap\": \"$2\"}}, \"actors\": []}"
    tool "$1" shrink "$traps" --json --record bug.replay "${@:3}"
}

is() { same "$(tail -n 1 out | jq -c "$1")" "$2"; }
steps_are() { is '[.steps[] | "\(.tick) \(.name)"] | join(", ")' "\"$1\""; }

rule_the_vault_shrinks_to_three_commands() {
    # All but the last begin with a rented box, or with gold that is moved twice.
    for seed in 16 80 91 108 111 129 5; do
        tool 1 shrink "$vault" --bot random --seed $seed --json
        steps_are '1 deposit, 1 borrow, 1 move'
        is '[.minimal, .original_steps > 3, .steps[].player, .steps[0, 1].value.gold]' \
            '[true,true,0,0,0,1,1]'
    done
    printed 'the replay is seed-5.replay'
    is '[.causes[0].events[].event] | sort' '["borrow","deposit","emptied","filled","move","pledged"]'
    tool 1 replay "$vault" seed-5.replay --json
    said 'tick 1: invariant "loans_are_covered" is broken by'
    said 'it holds 0 gold against a loan of 1'
    said '      tick 1: deposit {"box": '
    is '[.tick, .first_difference, .cut_short, .failure.name]' '[1,null,false,"loans_are_covered"]'
}

rule_shrinking_is_deterministic() {
    for name in first second; do
        tool 1 shrink "$vault" --bot random --seed 7
        mv out $name.out
        mv seed-7.replay $name.replay
    done
    cmp first.out second.out
    cmp first.replay second.replay
}

rule_a_sound_seed_has_nothing_to_shrink() {
    tool 0 shrink "$vault" --json
    said 'seed 0 does not fail with --bot game'
    is .failure null
    tool 0 shrink "$vault" --bot random --ticks 1
    [[ ! -e seed-0.replay ]] || fail 'a replay was written'
}

rule_spawned_actors_are_followed_as_their_handles_shift() {
    for options in '--bot game' '--bot random --seed '{1,2,3}; do
        # shellcheck disable=SC2086 # The options are several words.
        spring 1 link $options --ticks 5000
        steps_are '1 make, 1 make, 2 link'
        is '[.steps[0, 1].value.kind] | sort' '[1,9]'
    done
    tool 1 replay "$traps" bug.replay
    said 'is one of 2 actors'
}

rule_held_input_becomes_one_run() {
    spring 1 hold --bot random --seed 1 --ticks 5000
    printed '  ticks 1 to 30: player 0 gives pad {"right": true, "tilt": 0}'
    is '[(.steps | length), .steps[0].last_tick, .failure.tick]' '[1,30,30]'
}

rule_values_become_simple_and_stay_in_range() {
    spring 1 order --bot random --seed 1 --ticks 50000
    is '.steps | map([.tick, .player, (.value | .label |= .[:1])])' \
        '[[1,1,{"sizes":[37],"speed":-3,"colour":"green","label":"a","tip":null,"floor":10}]]'
    is '.original_tick > 8' true
}

rule_steps_that_undo_each_other_go_together() {
    spring 1 switch
    is '[.steps[].name] | sort' '["arm","arm","make","make","make"]'
}

rule_tweaks_shrink_too() {
    spring 1 tweak
    steps_are '1 make, 2 thing'
    is '.steps[1] | [.kind, .value.field, .value.value]' '["tweak","kind",50]'
    tool 1 replay "$traps" bug.replay
    said 'tick 2: invariant "is_not_overtuned" is broken'
}

rule_another_failure_does_not_count() {
    spring 1 rival --bot random --seed 2
    is '[.steps[].name]' '["arm","fire"]'
    is .failure.message '"tick 40: fire.run: armed late"'
}

rule_a_crash_shrinks() {
    spring 1 crash --bot random
    steps_are '1 arm, 21 fire'
    is '[.failure.kind, .failure.tick]' '["crash",21]'
    ! grep -qx fire out || fail 'the game was heard'
    tool 1 replay "$traps" bug.replay
    said 'tick 21: the game crashed: segmentation fault'
    spring 1 exit --bot random
    printed 'tick 21: the game crashed: it exited with status 3'
}

rule_a_hang_shrinks() {
    spring 1 hang --bot random --timeout 1
    steps_are '1 arm, 21 fire'
    is .failure.kind '"hang"'
    tool 0 replay "$traps" bug.replay --to 20
    said 'its last complete tick is 20'
}

rule_what_no_replay_can_show_gets_none() {
    for trap in 'setup:scene or setup' "bot:game's bot" 'meddle:changes the world itself'; do
        spring 1 "${trap%%:*}"
        grep -q "^there is no replay: .*${trap#*:}" out || fail "no reason for $trap"
        is '[.replay, .failure != null]' '[null,true]'
        [[ ! -e bug.replay ]] || fail 'a replay was left'
    done
}

rule_a_lua_game_gets_the_random_bot() {
    write game/scripts/game.lua <<'END'
Resource { name = "tally", fields = { total = 0 } }
local add = Command { name = "add", fields = { amount = 0 } }
function add:run()
    if self.amount > 500 then error("too much: " .. self.amount) end
end
END
    write game/scenes/main.json <<<'{"actors": []}'
    tool 1 shrink game --json
    is '[.steps[].value.amount, .failure.kind]' '[501,"fault"]'
}

rule_bad_input_is_refused() {
    tool 2 shrink "$vault" --scene scenes/none.json
    said_once 'no such scene'
    tool 2 shrink "$vault" --bot rnadom
    said 'did you mean "random"?'
    tool 2 shrink "$vault" --record missing/bug.replay
    said 'cannot write the replay'
    tool 2 shrink "$vault" --record "$vault/scenes/main.json"
    said 'would overwrite the scene'
}

run_rules
