#!/usr/bin/env bash
# Runs the pickups example through the tool, and checks its account and the world that it leaves.
set -euo pipefail

mkdir pickups
cp -r "$REPRISE_SOURCE_DIR"/examples/pickups/{src,scripts,scenes} pickups

fail() {
    printf '%s\n' "$1" '--- standard output' "$(<out)" '--- standard error' "$(<err)"
    exit 1
}

run() {
    "$REPRISE" run pickups --dump dump.json "$@" >out 2>err || fail "run $*: the exit status is $?"
}

dumped() {
    jq -e "def actor(id): first(.actors[] | select(.id == id));
           def at(id): actor(id).transform.position; $1" dump.json >/dev/null ||
        fail "this is not true of the dump: $1"
}

the_bot_is_refused_twice_and_then_collects_everything() {
    run --ticks 1000
    diff - out <<'END' || fail "the account has changed"
tick   1: collect: not_a_pickup
tick   1: collect: too_far
tick  60: drop_crate: done
tick  77: dog cheers hero
tick  77: a chime at (6.0, 0.0), +1
tick  77: collect: done
tick 170: dog cheers hero
tick 170: a chime at (6.0, 8.0), +5
tick 170: collect: done
tick 271: dog cheers hero
tick 271: a chime at (0.9, 0.0), +20
tick 271: collect: done
The score is 26.
END
    dumped '[.actors[].id] == ["player", "hero", "dog"] and .resources.score.points == 26'
}

the_crate_appears_above_the_dog_with_a_commands_id() {
    run --ticks 60
    dumped 'actor("e_cs60c0").type == "crate" and at("e_cs60c0")[1] > 4.8'
    dumped '(at("e_cs60c0")[0] - at("dog")[0] | fabs) < 0.1'
    dumped 'at("hero")[0] > 3.9 and (at("hero")[0] - at("dog")[0] | . > 1.9 and . < 3.1)'
}

the_script_changes_c_components_and_takes_it_back() {
    run --ticks 80
    dumped 'actor("hero").components | .legs.speed == 6 and .haste.boost == 2'
    dumped 'actor("dog").components | .follower == null and .fan.state.leader == "hero"'
    run --ticks 120
    dumped 'actor("hero").components | .legs.speed == 4 and .haste == null'
    dumped 'actor("dog").components.follower.leader == "hero"'
}

threads_change_nothing() {
    run --ticks 1000 --json --threads 1
    mv out alone
    run --ticks 1000 --json --threads 4 --always-split
    diff alone out || fail "the runs differ"
}

the_bot_is_refused_twice_and_then_collects_everything
the_crate_appears_above_the_dog_with_a_commands_id
the_script_changes_c_components_and_takes_it_back
threads_change_nothing
