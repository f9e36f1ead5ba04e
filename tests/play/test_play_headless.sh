#!/usr/bin/env bash
# reprise play with no display: screenshots, the plugin, and what is refused.
# shellcheck source=tests/play/playing.sh
source "$REPRISE_SOURCE_DIR/tests/play/playing.sh"

# pixel FILE X Y: its red, green and blue, of a PNG with four bytes a pixel.
pixel() {
    /usr/bin/python3 "$REPRISE_SOURCE_DIR/tests/play/pixel.py" "$@"
}

rule_a_screenshot_shows_the_world_and_the_hud_of_a_plain_run() {
    make_pawn
    # What a frame asks for must not reach the world.
    sed -i 's/frame.pressed("q")/true/; s/frame.pressed("f5")/true/' game/scripts/game.lua
    tool 0 run game --ticks 5 --seed 3 --json
    local hash
    hash=$(result hash)
    tool 0 play game --ticks 5 --seed 3 --json --size 48x36 --screenshot shot.png --stats
    same "$(result hash)" "$hash"
    [[ ! -e $XDG_DATA_HOME ]] || fail "a save was written"
    same "$(pixel shot.png 2 2)" "0 0 255"
    local red green
    read -r red green _ < <(pixel shot.png 24 18)
    ((red > 180 && green < 80)) || fail "the pawn is not red"
    said 'CPU time to prepare a frame: median'
    said 'draw calls in the last frame: 1 scene'
}

rule_a_screenshot_has_the_high_quality_unless_told_otherwise() {
    make_pawn
    for quality in auto high low; do
        tool 0 play game --ticks 1 --size 48x36 --screenshot $quality.png --quality $quality
    done
    cmp auto.png high.png
    ! cmp -s low.png high.png || fail "the low quality is the high one"
}

rule_a_replay_that_differs_is_named() {
    make_pawn
    tool 0 run game --ticks 5 --record run.replay
    sed -i 's/arguments.word == "end"/true/' game/scripts/game.lua
    tool 1 play game --replay run.replay --size 8x8 --screenshot shot.png --json
    same "$(result first_difference) $(result tick)" "3 5"
    said_once 'tick 3'
}

rule_a_new_project_can_be_played() {
    tool 0 new game --lua
    exits 0 /usr/bin/python3 -m jsonschema -i game/reprise.json game/.reprise/settings.schema.json
    tool 0 play game --ticks 0 --size 32x18 --screenshot shot.png
    local red green
    read -r red green _ < <(pixel shot.png 16 9)
    ((green > red + 20)) || fail "there is no meadow"
    sed -i 's/"space"/"spcae"/' game/reprise.json
    exits 1 /usr/bin/python3 -m jsonschema -i game/reprise.json game/.reprise/settings.schema.json
}

refused() {
    tool 2 play game "${@:2}"
    said "$1"
    same "$(wc -l <err)" 1
}

rule_what_cannot_work_gets_one_message() {
    make_pawn
    echo kept >run.replay
    refused '--ticks N --screenshot FILE' --record run.replay
    same "$(cat run.replay)" kept
    DISPLAY=nonsense refused '--ticks N --screenshot FILE'
    refused 'cannot write the screenshot no/shot.png' --screenshot no/shot.png
    refused 'the screenshot would overwrite the replay' --replay run.replay --screenshot run.replay
    refused '--seed cannot go with --replay' --replay run.replay --seed 1
    __EGL_VENDOR_LIBRARY_FILENAMES=$PWD/none refused 'OpenGL' --screenshot shot.png
    refused '--quality takes auto, low or high, not "best"' --quality best
    for size in 0x9 9 9x 9x9x9 9x-9 99999x9; do
        refused "--size takes a width and a height" --size $size
    done
}

refused_map() {
    write game/reprise.json <<<"{\"input\": $1}"
    refused "game/reprise.json:$2"
}

rule_mistakes_in_the_input_map_are_refused_with_their_place() {
    make_pawn
    refused_map '[{"fire": ["a", "-pad.strat"]}]' '1:27: unknown control "pad.strat"; did you mean "pad.start"?'
    refused_map '[{}, {"fier": "a"}]' '1:17: component "controls" has no field "fier"; did you mean "fire"?'
    refused_map '[{"move": "a"}]' '1:13: "move" has several parts; bind each, as in "move.x"'
    refused_map '[{"fire": true}]' "1:21: \"fire\" must have a control's name"
    refused_map '{"fire": "a"}' '1:11: "input" must be a list'
    refused_map '["a"]' "1:12: a player's input must be an object"
    rm -r game/scripts
    refused_map '[{"fire": "a"}]' '1:13: "fire" cannot be bound, since the game declares no input'
}

rule_only_play_needs_the_player_and_its_libraries() {
    make_pawn
    LD_DEBUG=files LD_DEBUG_OUTPUT=loaded tool 0 run game --ticks 1
    grep -q libjansson loaded.* || fail "the loader listed nothing"
    ! grep -E 'player\.so|lib(SDL|GL|EGL|epoxy|openal|X11|stb)' loaded.* || fail "run loads them"
    same "$(nm -D --defined-only -j "$REPRISE_BUILD_DIR/lib/reprise/player.so")" rp_player_functions
    mkdir bin
    cp "$REPRISE" bin
    REPRISE=bin/reprise refused -DREPRISE_PLAYER=ON
    write lib/reprise/player.so <<<'not a library'
    REPRISE=bin/reprise refused 'cannot load the player'
}

rule_the_manual_has_every_option() {
    tool 0 play --help
    while read -r option; do
        grep -qF -- "\`$option" "$REPRISE_SOURCE_DIR/docs/play.md" || fail "the manual lacks $option"
    done < <(grep -oE '^  --[a-z]+' out)
}

run_rules
