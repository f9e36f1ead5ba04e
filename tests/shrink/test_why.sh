#!/usr/bin/env bash
# Invariants, metrics, --bot and --why in reprise run, check and replay.
# shellcheck source=tests/tool/watching.sh
source "$REPRISE_SOURCE_DIR/tests/tool/watching.sh"

is() { same "$(tail -n 1 out | jq -c "$1")" "$2"; }

# Each lamp burns a unit of oil a tick, and goes when it has none. None may have exactly `banned`.
make_lamps() {
    write game/scripts/game.lua <<END
Resource { name = "hall", fields = { burnt = 0, idle = 0 } }
Event { name = "guttered", fields = {} }
local lamp = Component { name = "lamp", fields = { oil = 0 } }
function lamp:update(actor)
    self.oil = self.oil - 1
    Resources.hall.burnt = Resources.hall.burnt + 1
    if self.oil == 0 then
        Events.note(actor, "guttered", {})
        Actors.despawn(actor)
    end
    if self.oil == ${2:--1} then error("spilt") end
end
local legal = Invariant { name = "legal" }
function legal.holds()
    for actor, each in Actors.each("lamp") do
        if each.oil == ${1:--1} then return false, "a banned amount", actor end
    end
    return true
end
Metric { name = "dusk", first_tick = function() return Resources.hall.burnt >= 4 end }
Metric { name = "dawn", first_tick = function() return false end }
Metric { name = "debt", measure = function() return -Resources.hall.burnt end }
END
    write game/scenes/main.json <<'END'
{"actors": [{"id": "hall/a.lamp", "components": {"lamp": {"oil": 3}}},
            {"id": "hall/a", "components": {"lamp": {"oil": 50}}},
            {"id": "hall/b.1", "components": {"lamp": {"oil": 99}}}]}
END
}

rule_a_run_reports_its_metrics() {
    make_lamps
    tool 0 run game --ticks 5 --json
    is '[.metrics, .failure]' '[{"dawn":null,"debt":-13,"dusk":2},null]'
    said 'metric dawn: never'
}

rule_a_broken_invariant_ends_run_check_and_replay() {
    make_lamps 43
    for command in 'run game --record bug.replay' 'check game' 'replay game bug.replay' \
        'replay game bug.replay --from 7'; do
        # shellcheck disable=SC2086 # The command is several words.
        tool 1 $command --json
        said_once 'tick 7: invariant "legal" is broken by "hall/a": a banned amount'
        is '[.tick, (.failure | .kind, .tick, .name, .actors, .witness)]' \
            '[7,"invariant",7,"legal",["hall/a"],"a banned amount"]'
    done
    said 'there has been no event about "hall/a"'
    tool 0 replay game bug.replay --to 6
}

rule_a_fault_is_the_failure_too() {
    make_lamps -1 0
    for command in 'run game --record bug.replay' 'check game' 'run game --on-fault disable' \
        'replay game bug.replay'; do
        # shellcheck disable=SC2086
        tool 1 $command --json
        said_once spilt
        is '.failure | [.kind, .tick, .actors]' '["fault",3,["hall/a.lamp"]]'
    done
    said 'tick 3: guttered "hall/a.lamp", by lamp.update'
}

rule_a_broken_world_does_not_replace_its_save() {
    make_lamps 43
    tool 0 run game --ticks 2 --save only.save
    cp only.save before
    tool 1 run game --load only.save --save only.save
    cmp before only.save
    tool 1 run game --load only.save --save broken.save
    [[ -s broken.save ]] || fail 'no save was written'
}

rule_why_tells_of_actors_and_fields() {
    make_lamps
    tool 0 run game --ticks 5 --record run.replay --json
    local hash
    hash=$(result hash)
    for command in 'run game --ticks 5' 'replay game run.replay'; do
        read -ra words <<<"$command --json --why"
        tool 0 "${words[@]}" hall/a.lamp
        printed 'tick 3: despawned "hall/a.lamp", by lamp.update'
        printed '  tick 3: guttered "hall/a.lamp", by lamp.update'
        is '[.hash, .why.events[].event]' "[\"$hash\",\"despawned\",\"guttered\"]"
        is '.why.events[0].actor' '"hall/a.lamp"'
        tool 0 "${words[@]}" hall/b.1.lamp.oil
        printed 'tick 5: hall/b.1.lamp.oil changed from 95 to 94, by lamp.update'
        tool 0 "${words[@]}" hall.burnt
        is '.why.change | [.tick, .after, .source]' '[5,13,"lamp.update"]'
        tool 0 "${words[@]}" hall.idle
        printed 'hall.idle has not changed in this run'
    done
}

rule_a_bad_question_is_refused() {
    make_lamps
    tool 2 run game --ticks 5 --why hall/c
    said 'no actor or resource "hall/c"; did you mean "hall/a"?'
    tool 2 run game --ticks 5 --why hall/a.lump.oil
    said 'no component "lump"; did you mean "lamp"?'
    tool 2 run game --ticks 5 --why hall/b.1.lamp.oli --json
    said 'did you mean "oil"?'
    is .why null
    tool 2 run game --ticks 5 --why hall/a.lamp.lamp.oil
    said '"hall/a.lamp" is gone'
}

rule_the_bot_can_be_chosen() {
    make_lamps
    tool 2 run game --bot random
    said 'declares no input and no commands'
    tool 2 check game --bot game
    said 'have no bot'
    cat >>game/scripts/game.lua <<'END'
local rest = Command { name = "rest", fields = { note = "" } }
function rest:run() Resources.hall.idle = Resources.hall.idle + 1 + #self.note end
local game = Game {}
function game.bot(player) Players.issue(player, "rest", {}) end
END
    local hashes=()
    for bot in game random none; do
        tool 0 run game --ticks 20 --bot $bot --json
        hashes+=("$(result hash)")
        tool 0 check game --ticks 20 --bot $bot --json
        same "$(result hash)" "${hashes[-1]}"
    done
    same "$(printf '%s\n' "${hashes[@]}" | sort -u | wc -l)" 3
    tool 0 run game --ticks 20 --json
    same "$(result hash)" "${hashes[0]}"
}

rule_a_watched_run_waits_for_a_save() {
    make_lamps 46
    start_watching game --why hall.burnt
    await 'tick 4: invariant "legal" is broken*'
    await 'tick 4: the game has stopped; waiting for a file to change'
    edit game/scripts/game.lua 's/== 46/== 43/'
    await 'tick 4: reloaded as generation 2*'
    await 'tick 7: the game has stopped; waiting for a file to change'
    stop_watching
    said 'tick 7: hall.burnt changed from'
}

run_rules
