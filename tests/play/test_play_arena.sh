#!/usr/bin/env bash
# examples/arena, played with real keys and the mouse.
# shellcheck source=tests/play/playing.sh
source "$REPRISE_SOURCE_DIR/tests/play/playing.sh"

# The other tests of the arena compile it in the same way, so a compiler cache can serve all.
unset CC
# shellcheck disable=SC2119
start_display

rule_the_arena_is_played_paused_saved_loaded_and_left() {
    mkdir arena
    cp -R "$REPRISE_SOURCE_DIR"/examples/arena/* arena
    # Each step of the test waits for what this prints.
    write arena/scripts/witness.lua <<'END'
Subsystem { name = "witness", always = true, update = function()
    if Tick.paused then return print("paused") end
    for actor in Actors.each("hero") do
        print(("hero at %.1f with %d bolts"):format(actor.position.x, Swarms.count("bolt")))
    end
end }
END
    start_playing arena --bot none --record run.replay
    await 'hero at * with 0 bolts'
    local x
    read -r _ _ x _ <<<"$line"
    xdotool keydown d
    until awk -v start="$x" '{ exit $3 < start + 1 }' <<<"$line"; do await 'hero at *'; done
    xdotool keyup d mousedown 1
    await 'hero at * with [1-9]* bolts'
    xdotool mouseup 1

    press Escape paused
    xdotool key Down
    press Return '*: saved */reprise/Arena/arena.save'
    xdotool key Down
    press Return 'recording to run.2.replay'
    press Escape 'hero at *'
    press Escape paused
    xdotool key Up key Return
    finish_playing 0
    replays_alike arena run.2.replay
    tool 0 replay arena run.replay
}

run_rules
