#!/usr/bin/env bash
# reprise drive: its streams and options, the kept transcript, and the manual's client.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

here=$REPRISE_SOURCE_DIR/tests/drive

rule_version_1_is_still_spoken() {
    cp -R "$here/version_1" game
    sed -n 's/^> //p' game/transcript.txt >requests
    tool 0 drive game <requests
    python3 "$here/check_transcript.py" game/transcript.txt out
    said banished
}

# The client waits for each answer, so this also needs every one to be flushed.
rule_the_manuals_client_plays_pickups_to_the_end() {
    mkdir pickups
    cp -R "$REPRISE_SOURCE_DIR"/examples/pickups/{src,scripts,scenes} pickups
    awk '/^```/ { inside = /python$/; next } inside' "$REPRISE_SOURCE_DIR/docs/drive.md" >client.py
    PATH="$(dirname "$REPRISE"):$PATH" exits 0 timeout 100 python3 client.py pickups
    same "$(paste -sd, out)" "collecting copper,collecting silver,collecting e_cs1c0,score 26"
}

rule_the_game_has_no_part_in_the_streams() {
    make_counter game 'printf("open line, read %d", getchar()); fflush(stdout);'
    # More than a buffer holds, so that there is something left for the game to take.
    printf '{"request": "step"}\n%100000s\n{"request": "step"}\n' '' >requests
    tool 0 drive game <requests
    same "$(jq -c .tick out | paste -sd,)" 1,2
    said "open line, read -1"
}

rule_each_line_that_is_not_blank_gets_one_answer() {
    cp -R "$here/version_1" game
    {
        printf '\xef\xbb\xbf\r\n{"request": "step"}\r\n\n \t\n // a note\n\xff\n'
        head -c 17000000 /dev/zero
        printf '\n{"request": "step"}'
    } >requests
    tool 0 drive game <requests
    same "$(jq -r '.tick // .error.code' out | paste -sd,)" 1,bad_json,too_large,2
}

rule_a_scripts_invariant_is_checked() {
    cp -R "$here/version_1" game
    write game/scripts/specs.lua <<'END'
Invariant { name = "early", holds = function() return Tick.number < 3 end }
END
    tool 0 drive game <<<'{"request": "step", "ticks": 9}'
    same "$(result tick) $(result broken.invariant)" "3 early"
}

rule_it_starts_and_steps_as_run_does() {
    cp -R "$here/version_1" game
    write game/scenes/pair.json <<<'{"actors": [{"type": "citizen"}, {"type": "citizen"}]}'
    tool 0 run game --scene scenes/pair.json --seed 5 --ticks 2 --save two.save --json
    local hash
    hash=$(result hash)
    tool 0 drive game --scene scenes/pair.json --seed 5 --threads 2 <<<'{"request": "step", "ticks": 2}'
    same "$(result hash)" "$hash"
    tool 0 drive game --load two.save <<<'{"request": "status"}'
    same "$(result hash)" "$hash"
}

rule_a_failure_to_start_or_to_write_is_said() {
    cp -R "$here/version_1" game
    tool 2 drive game --load a.save --seed 1 </dev/null
    said "--seed cannot go with --load"
    tool 2 drive game --scene none.json <<<'{"request": "step"}'
    same "$(<out)" ""
    local status=0
    "$REPRISE" drive game <<<'{"request": "step"}' >/dev/full 2>err || status=$?
    same $status 2
    said_once "cannot write to standard output"
}

run_rules
