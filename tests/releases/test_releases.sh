#!/usr/bin/env bash
# A project as each release left it, with a save and a replay that the release made. It has nested
# prefabs, scripts and every built-in component. Nothing in those folders may ever be changed.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# for_each_release FUNCTION: calls it with a copy of the release's project in "game".
for_each_release() {
    local folder
    for folder in "$REPRISE_SOURCE_DIR"/tests/releases/*/; do
        rm -rf game
        cp -R "$folder" game
        "$1"
    done
}

# What the run that was recorded ended with.
ends_as_it_did() { same "$(result tick) $(result hash)" "$(jq -r '"\(.tick) \(.hash)"' game/end.json)"; }

run_it() {
    tool 0 run game --ticks 90 --json --dump dump.json
    ends_as_it_did
    same "$(jq -c '.actors[] | select(.id == "show/wheel/hub").components.spin' dump.json)" \
        '{"axle":"show/wheel","speed":10,"wobble":3}'
}

load_it() {
    tool 0 run game --load game/tick_45.save --ticks 45 --json
    ends_as_it_did
    same "$(wc -l <err)" 1
}

replay_it() {
    tool 0 replay game game/run.replay --json
    ends_as_it_did
}

rule_its_scene_and_prefabs_run_to_the_same_hash() { for_each_release run_it; }
rule_its_save_loads_whole_and_goes_on_to_the_same_hash() { for_each_release load_it; }
rule_its_replay_matches_at_every_tick() { for_each_release replay_it; }

run_rules
