#!/usr/bin/env bash
# reprise.json.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_version_1_file_is_still_read() {
    make_counter game 'printf("%g\n", tick->dt);'
    mv game/scenes/main.json game/scenes/start.json
    make_sdk game/sdk
    cp "$REPRISE_SOURCE_DIR/tests/tool/version_1/reprise.json" game/
    tool 0 build game
    said "built Kept as it was written"
    tool 0 run game --ticks 1
    printed 0.02
}

rule_a_file_from_windows_is_read() {
    write game/scenes/é.json <<<'{"actors": [{}]}'
    printf '\xef\xbb\xbf{\r\n// A note\r\n"main_scene": "scenes/é.json",\r\n}\r\n' >game/reprise.json
    tool 0 run game --json
    same "$(result actors)" 1
}

rule_paths_may_have_backslashes() {
    make_printer game
    write game/scenes/test.json <<<'{"actors": [{}]}'
    make_sdk game/tools/sdk
    local text
    for text in '{"main_scene": "scenes\\test.json", "sdk": "tools\\sdk"}' \
        '{"main_scene": ".\scenes\test.json", "sdk": ".\tools\sdk"}'; do
        write game/reprise.json <<<"$text"
        tool 0 run game --ticks 1 --json
        same "$(result actors)" 1
    done
}

rule_null_is_the_default() {
    write game/scenes/main.json <<<'{"actors": [{}]}'
    write game/reprise.json \
        <<<'{"version": null, "name": null, "tick_rate": null, "main_scene": null, "sdk": null}'
    tool 0 run game --json
    same "$(result actors)" 1
}

refused() {
    write game/reprise.json <<<"$1"
    tool 2 run game
    said "game/reprise.json:$2"
}

rule_mistakes_are_refused_with_their_place() {
    write game/scenes/main.json <<<'{}'
    refused $'{\n  "tickrate": 30}' '2:3: unknown key "tickrate"; did you mean "tick_rate"?'
    refused '{"tick_rate": 0}' '1:15: "tick_rate" must be a whole number'
    refused '{"tick_rate": 29.97}' '1:15: "tick_rate" must be a whole number'
    refused '{"tick_rate": 4294967356}' '1:15: "tick_rate" must be a whole number'
    refused '{"name": 3}' '1:10: "name" must be a string'
    refused '{"main_scene": ""}' '1:16: "main_scene" must be a string'
    refused '{"main_scene": "../a.json"}' '1:16: the main scene "../a.json" leads out of the project'
    refused '{"main_scene": "C:\game\a.json"}' '1:16: the main scene "C:/game/a.json" is an absolute'
    refused '{"sdk": "scenes"}' '1:9: "sdk" must be a folder that holds'
    refused '{"version": 0}' '1:13: "version" must be a whole number'
    refused '{"later": 1, "version": 2}' '1:25: version 2 is newer than this tool'
    never_said later
    refused '{"name": "a", "name": "b"}' '1:15: '
    refused '[]' '1:1: the settings must be an object'
    refused '{"name" "a"}' '1:'
    refused '{"name": 1, "sdk": 2}' '1:10: '
    said "game/reprise.json:1:20: "
}

rule_a_main_scene_that_is_named_must_exist() {
    make_printer game
    write game/reprise.json <<<'{"main_scene": "scenes/gone.json"}'
    tool 2 run game
    said "scenes/gone.json: no such scene"
}

run_rules
