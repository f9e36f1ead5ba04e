#!/usr/bin/env bash
# Scripts that are saved beneath a running game.
# shellcheck source=tests/tool/watching.sh
source "$REPRISE_SOURCE_DIR/tests/tool/watching.sh"

script=game/scripts/clock.lua

# The clock says its word each tick, or that it has lost count. Only `start` sets its mark.
make_clock() {
    write game/scenes/main.json <<<'{"actors": [{"id": "one", "components": {"clock": {}}}]}'
    write $script <<'END'
local Clock = Component { name = "clock", state = { ticks = Field.int32, mark = Field.uint8 } }
function Clock:start() self.state.mark = 200 end
function Clock:update(actor)
    local state = self.state
    state.ticks = state.ticks + 1
    print(state.ticks == Tick.number and "tick" or "lost count", state.mark)
end
END
}

rule_state_outlives_changes_to_hooks_and_fields() {
    make_clock
    start_watching game
    await $'tick\t200'
    edit $script 's/"tick"/"tock"/'
    await '*reloaded as generation 2, * after the save (swap *'
    await $'tock\t200'
    edit $script 's/state = {/& added = 7,/; s/state.mark)/state.mark, state.added)/'
    await $'tock\t200\t7'
    edit $script 's/mark/sign/g; s/Field.uint8/& { was = "mark" }/; s/"tock"/"renamed"/'
    await $'renamed\t200\t7'
    edit $script 's/uint8/int64/; s/int32/double/; s/state.added)/state.added, math.type(state.ticks))/'
    await $'renamed\t200\t7\tfloat'
    stop_watching
    never_said 'lost count'
}

rule_scripts_come_and_go() {
    make_clock
    tool 0 schema game
    start_watching game
    save game/scripts/deep/bell.lua <<<'Subsystem { name = "bell", update = function() print("ring") end }'
    await ring
    grep -qF 'class game.bell' game/.reprise/lua/game.lua || fail "the annotations are stale"
    rm game/scripts/deep/bell.lua
    await '*reloaded as generation 3*'
    : >err
    await 'tick*200'
    await 'tick*200'
    never_said ring
    mv $script clock.lua
    await 'scripts/ has no Lua files'
    await 'tick*200'
    stop_watching
    never_said 'lost count'
}

# survives LAST-LINE CAUSE
survives() {
    { sed 's/"tick"/"new"/' good.lua && echo "$1"; } | save $script
    await "scripts/clock.lua:8: *$2*"
    await 'generation 1 goes on*'
    await $'tick\t200'
    grep -qF -- "$2" game/.reprise/reload.log || fail "the log lacks: $2"
}

rule_a_script_that_does_not_load_leaves_the_old_one_running() {
    make_clock
    cp $script good.lua
    start_watching game
    survives 'local = 1' "near '='"
    survives 'error("not today")' 'not today'
    survives 'function Clock:on_destory() end' 'did you mean "on_destroy"'
    survives 'while true do end' 'endless loop'
    never_said $'new\t'
    sed 's/"tick"/"mended"/' good.lua | save $script
    await $'mended\t200'
    stop_watching
    never_said 'lost count'
}

rule_a_fault_waits_for_the_save_that_mends_it() {
    make_clock
    start_watching game
    edit $script 's/^    print/    actor.positon = vec3() print/'
    await '*scripts/clock.lua:6: *did you mean "position"?*'
    await '*the game has stopped; waiting for a file to change'
    edit $script 's/positon/position/; s/"tick"/"mended"/'
    await $'mended\t200'
    stop_watching
}

rule_either_language_reloads_in_a_game_of_both() {
    make_clock
    make_counter game
    write game/scenes/main.json <<<'{"actors": [{"components": {"clock": {}, "counter": {}}}]}'
    edit $script 's/state.mark)/state.mark, actor.counter.state.total >= 2 * (Tick.number - 1))/'
    tool 0 build game
    said 'compiled 1 of 1 file; loaded 1 script'
    start_watching game
    edit $script 's/"tick"/"tock"/'
    await '*generation 2, * after the save (swap *'
    await $'tock\t200\ttrue'

    # The script is saved before the field that it reads.
    edit $script 's/"tock"/"bonus " .. actor.counter.bonus/'
    await '*waiting for a file to change'
    edit game/src/counter.c 's/RP_FIELD(int32_t, step)/RP_FIELD(double, bonus), &/; s/.step = 2/.bonus = 0.5, .step = 2/'
    await '*generation 4, * after the save (compiler *'
    await $'bonus 0.5\t200\t*'
    stop_watching
    never_said 'lost count'
}

run_rules
