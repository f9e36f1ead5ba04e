#!/usr/bin/env bash
# Games in Lua through the tool: with no compiler, with each kind of mistake, and under the check.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

without_compiler() { exits "$1" env -u CC PATH=/nowhere "$REPRISE" "${@:2}"; }

rule_a_new_project_needs_no_compiler() {
    without_compiler 0 new game --lua
    said 'Its code is in scripts/game.lua'
    [[ ! -e game/src && ! -e game/.clangd ]] || fail "it has files for C"
    grep -qxF /.reprise/ game/.gitignore || fail "git would keep what is generated"
    [[ -s game/$(jq -r '."workspace.library"[0]' game/.luarc.json)/game.lua ]] || fail "no annotations"
    [[ -s game/.reprise/scene.schema.json ]] || fail "no schema"
    local example
    for example in pickups roguelike_lua; do
        cmp game/.luarc.json "$REPRISE_SOURCE_DIR/examples/$example/.luarc.json" ||
            fail "$example has other settings for editors"
    done
    without_compiler 0 build game
    said 'game has no C files to build; loaded 1 script'
    without_compiler 0 run game --record run.replay --json
    printed "tortoise walked 10.0 m"
    printed "hare walked 50.0 m"
    local hash
    hash=$(result hash)
    without_compiler 0 replay game run.replay --json
    same "$(result hash)" "$hash"
    without_compiler 0 check game --ticks 5
    without_compiler 0 run game --watch --ticks 6
    printed "hare walked 0.5 m"
}

rule_scripts_alone_make_a_project() {
    write game/scripts/deploy.sh <<<'true'
    tool 2 build game
    said 'no Lua files under scripts/'
    write game/scripts/game.lua <<<'Game { setup = function() print("set up") end }'
    tool 0 build game
    tool 0 run game --ticks 0
    printed 'set up'
}

# make_door STATEMENTS: they are line 4 of a hook that runs each tick.
make_door() {
    write game/scenes/main.json <<<'{"actors": [{"id": "gate", "components": {"door": {}}}]}'
    write game/scripts/door.lua <<END
local kept, counts = nil, require "counts"
local Door = Component { name = "door", fields = { width = 1 } }
function Door:update(actor)
    $1
end
END
    write game/scripts/counts.lua <<<'Game { instruction_budget = 1000000, memory_limit_mb = 1 }
        return { openings = 0 }'
}

# refused STATUS STATEMENTS CAUSE [OPTION...]
refused() {
    make_door "$2"
    tool "$1" run game --ticks 5 "${@:4}"
    grep -F 'scripts/door.lua:4: ' err | grep -qF -- "$3" || fail "line 4 is not blamed for: $3"
}

rule_a_script_that_does_not_load_is_bad_input() {
    refused 2 'self.width = = 2' "near '='"
    refused 2 'end function Door:updat()' 'has no hook "updat"; did you mean "update"?'
    refused 2 'end error("too soon") do' 'too soon'
}

rule_a_mistake_in_a_hook_fails_the_game() {
    refused 1 'return kept.width' 'attempt to index a nil value'
    refused 1 'while true do end' 'endless loop'
    refused 1 'while true do pcall(function() while true do end end) end' 'endless loop'
    refused 1 '("a"):rep(40):find(("a*"):rep(40) .. "b")' 'budget'
    refused 1 'self.widht = 2' 'has no field "widht"; did you mean "width"?'
    refused 1 'self.width = 1.5' 'needs an integer'
    refused 1 'total = 1' 'cannot write the global "total"'
    refused 1 'if kept then return kept.width end kept = self Actors.despawn(actor) Actors.spawn(nil, { door = {} })' dead
}

rule_runaway_memory_stops_the_run_under_either_policy() {
    refused 1 'local text = "x" while true do text = text .. text end' memory --on-fault disable --json
    [[ $(result tick) -le 1 ]] || fail "the run went on"
    refused 1 'error("stuck")' stuck --on-fault disable --json
    same "$(result tick)" 5
}

rule_an_error_in_a_rule_stops_a_recorded_run_too() {
    local rule hash
    for rule in bot finished; do
        write game/scripts/game.lua <<<"Game { setup = function() end,
            $rule = function() assert(Tick.number < 2, 'lost') end }"
        tool 1 run game --ticks 5 --record run.replay --json
        said 'scripts/game.lua:2: lost'
        same "$(result tick)" 2
        tool 0 replay game run.replay --json
        same "$(result tick)" 2
        hash=$(result hash)
        tool 0 replay game run.replay --from 2 --json
        same "$(result hash)" "$hash"
    done
}

rule_the_check_names_state_that_a_script_keeps_to_itself() {
    make_door 'self.width = self.width + counts.openings'
    tool 0 check game --ticks 3
    make_door 'kept = (kept or 0) + 1'
    tool 1 check game --ticks 3
    said 'scripts/door.lua: kept is 1, not nil'
    make_door 'counts.openings = counts.openings + 1'
    tool 1 check game --ticks 3
    said 'counts.openings is 1, not 0'
}

run_rules
